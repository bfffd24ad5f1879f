package suppress

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/runner"
	"backendlint/model"
	"backendlint/rules"
)

// apply reports each BAD in the file under the rule "bad". It returns what is left, as "rule:line".
// The rule "off" is not selected, and "unsure" skips.
func apply(t *testing.T, name, text string) string {
	file := source.NewFile(filepath.Join(t.TempDir(), name), strings.ReplaceAll(text, "@", "backendlint: ignore"))
	backend := &model.Backend{Dir: filepath.Dir(file.Path), FS: source.NewFS().With(source.Overlay{file.Path: file})}
	result := runner.Result{Skips: []diag.Skip{{Rule: "unsure"}}}
	for i := range file.Text {
		if strings.HasPrefix(file.Text[i:], "BAD") {
			result.Findings = append(result.Findings, diag.Finding{Rule: "bad", At: diag.Label{Span: file.Span(i, i+3)}})
		}
	}
	job := runner.Job{Backend: backend, Rules: slices.Concat(Rules, []*rules.Rule{{ID: "bad"}, {ID: "unsure"}})}
	Apply(job, &result, []string{"bad", "off", "unsure", "unused-suppression"})
	var left []string
	for _, f := range result.Findings {
		left = append(left, fmt.Sprintf("%s:%d", strings.TrimSuffix(f.Rule, "-suppression"), f.At.Span.Line()))
	}
	return strings.Join(left, " ")
}

func TestApply(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a.cpp", "BAD // @[bad] why\nBAD", "bad:2"},
		{"a.cpp", "BAD\r\n// @[off, bad] why\r\n// and why\r\n\r\nBAD;\r\nBAD", "bad:1 bad:6"},
		{"a.h", "/* why\n   @[bad]\n*/\nBAD", ""},
		{"a.h", "// BAD banner\n// @[bad]\ncode", ""},
		{"a.cpp", `f("// @[bad]", BAD);`, "bad:1"},
		{"a.cpp", "R\"x(\n// @[bad]\n)x\" BAD", "bad:3"},
		{"a.cpp", `f('"', 1'000, BAD); // @[bad] it's "fine"`, ""},
		{"a.td", "def BAD; // caf\xe9 @[bad]", ""},
		{"a.td", "def BAD; # @[bad]", "bad:1"},
		{"CMakeLists.txt", "f(BAD) # @[bad]\n#[[ @[bad] ]]\nBAD", ""},
		{"CMakeLists.txt", "f(\"\n# @[bad]\n\" BAD [[# @[bad] ]])", "bad:3"},
		{"LLVMBuild.txt", source.BOM + "; @[bad]\nBAD", ""},
		{"a.cpp", "// @[bad]\nfine;\nBAD", "unused:1 bad:3"},
		{"a.cpp", "// @[bad]\nf(\");\",\n  BAD);\nBAD;", "bad:4"},
		{"a.cpp", "// @[bad]\nvoid\nBAD() {\n  BAD;\n}", "bad:4"},
		{"a.cpp", "// @[bad]\nINITIALIZE_PASS(a,\n  BAD)\nBAD;", "bad:4"},
		{"a.cpp", "// @[bad]\n#include BAD\nBAD;", "bad:3"},
		{"a.cpp", "f(a, // @[bad]\n  BAD);", "unused:1 bad:2"},
		{"a.h", "enum {\n// @[bad]\nBAD,\nBAD\n};", "bad:4"},
		{"a.td", "// @[bad]\ndef A : B<1,\n  BAD>;\ndef BAD;", "bad:4"},
		{"CMakeLists.txt", "# @[bad]\nf(a\n  BAD\n  )\nf(BAD)", "bad:5"},
		{"CMakeLists.txt", "f(\n# @[bad]\n  BAD\n  BAD)", "bad:4"},
		{"a.cpp", "// @[off] @[unsure]\nfine", ""},
		{"a.cpp", "// @[bad, unused-suppression]\nfine", ""},
		{"a.cpp", "BAD // @[badd]\nBAD // @ bad", "bad:1 unknown:1 bad:2 unknown:2"},
		{"README.md", "// @[nonsense]", ""},
	} {
		if got := apply(t, test.name, test.text); got != test.want {
			t.Errorf("%s %q: got %q, want %q", test.name, test.text, got, test.want)
		}
	}
}
