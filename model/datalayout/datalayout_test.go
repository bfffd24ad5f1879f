package datalayout

import (
	"strings"
	"testing"
)

// TestLayoutsAgreeWithLLVM, in package features, holds the refusals to the real parser.

func TestValues(t *testing.T) {
	for text, want := range map[string][5]int{ // pointer size and alignment; alignments of i64, i128 and f64
		"":                                     {64, 64, 32, 32, 64},
		"E-m:e-p:32:32-i64:64-a:0:32-n32-S64":  {32, 32, 64, 64, 64},
		"e-P1-p:16:8-p1:32:32-i128:128-f64:16": {16, 8, 32, 128, 16},
		"e-pz0(ram):24:8-pe7:160:256:256:32":   {24, 8, 32, 32, 64},
	} {
		l, err := Lenient.Parse(text)
		if got := [5]int{l.PointerBits, l.PointerAlign, l.IntAlign(64), l.IntAlign(128), l.FloatAlign(64)}; err != nil || got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestALetterOfAForkIsUnsure(t *testing.T) {
	fork := Lenient
	fork.Letters = "eEfq"
	for text, want := range map[string]bool{"q:32": true, "pf200:128:128": true, "m:q": true, "m:E": false, "y:32": false} {
		if _, err := fork.Parse(text); err == nil || err.Unsure != want {
			t.Errorf("%q: got %+v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"E-m:e-p:32:32-i64:64-a:0:32-n32-S64", "e-pz1(a):160:256:256:32-ni:7:8-Fn32-A5-G1-ve", "e--n32-"} {
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, strict bool) {
		dialect := Lenient
		dialect.Strict = strict
		layout, err := dialect.Parse(text)
		if err != nil && !strings.HasPrefix(text[err.Offset:], err.Spec) || layout.PointerBits <= 0 {
			t.Errorf("%q: got %+v, %v", text, layout, err)
		}
	})
}
