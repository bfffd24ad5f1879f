package cppscan

import (
	"strings"
	"testing"

	"backendlint/internal/source"
)

func TestSplice(t *testing.T) {
	const includer = "#define Item(Name) k##Name,\n"
	for list, want := range map[string]string{
		"Item(A) Item(B)": "kA,kB,",
		"#ifndef Item\n#define Item(X)\n#endif\nItem(A)":         "kA,",
		"#ifdef Other\nlost\n#else\nkept\n#endif":                "kept",
		"#define TWO(X) Item(X) Item(X##2)\nTWO(A)":              "kA,kA2,",
		"#undef Item\nItem(A)":                                   "Item(A)",
		"#if VERSION > 1\nItem(New)\n#else\nItem(Old)\n#endif\n": "kNew,kOld,",
	} {
		code, isWhole := scanText(includer).Splice(source.NewFile("", list), len(includer), func(string) *Macro { return nil })
		if got := strings.ReplaceAll(code, "\n", ""); got != want || !isWhole {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}
