package datalayout

import (
	"strings"
	"testing"
)

var layouts = []struct {
	text    string
	want    Layout
	badSpec string
}{
	{"", Layout{PointerBits: 64}, ""},
	{"E-m:e-p:32:32-i64:64-a:0:32-n32-S64", Layout{BigEndian: true, PointerBits: 32}, ""},
	{"e-P1-p:16:8-p1:32:32-n8:16-a:8", Layout{PointerBits: 16}, ""},
	{"e-p7:160:256:256:32-ni:7:8-Fn32-A5-G1", Layout{PointerBits: 64}, ""},
	{"e-q:32", Layout{}, "q:32"},
	{"e-p:32:4", Layout{}, "p:32:4"},
	{"e-p:32", Layout{}, "p:32"},
	{"e-i64:64:32", Layout{}, "i64:64:32"},
	{"e-m:e-p:32:32i64:64", Layout{}, "p:32:32i64:64"},
	{"e-m:q", Layout{}, "m:q"},
	{"e-n32-", Layout{}, "-"},
	{"e-n32 ", Layout{}, "n32 "},
}

func TestParse(t *testing.T) {
	for _, test := range layouts {
		got, err := Parse(test.text)
		if err != nil && err.Spec != test.badSpec || err == nil && (test.badSpec != "" || got != test.want) {
			t.Errorf("%q: got %+v, %v", test.text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range layouts {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		layout, err := Parse(text)
		if err != nil && !strings.Contains(text, err.Spec) || layout.PointerBits <= 0 {
			t.Errorf("%q: got %+v, %v", text, layout, err)
		}
	})
}
