package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"backendlint/internal/source"
)

func TestSlipsChangeCodeAndSpareComments(t *testing.T) {
	const comment = "// def C : R<3, 4, 5>;\n"
	file := source.NewFile("a.td", comment+"def A : R<1, 0b10, (ins G:$a, G:$b)>;\ndef Bee : S<2, 3, 4>;\n")
	kinds := map[string]bool{}
	for i := range uint64(200) {
		s, ok := tableGenSlip(file, rand.New(rand.NewPCG(1, i)))
		if !ok {
			continue
		}
		if kinds[s.kind] = true; s.apply() == file.Text || !strings.HasPrefix(s.apply(), comment) {
			t.Errorf("%s gives %q", s.kind, s.apply())
		}
	}
	if len(kinds) != 8 {
		t.Errorf("got the kinds %v", kinds)
	}
}
