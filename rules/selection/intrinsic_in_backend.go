package selection

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var intrinsicInBackend = &rules.Rule{
	ID:    "intrinsic-in-backend",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "An intrinsic is defined where LLVM's IR never sees it",
		Finds: "An `Intrinsic` that a pattern matches and that is defined in the backend's own folder, not in a file that " +
			"`llvm/IR/Intrinsics.td` includes. A backend that runs an intrinsic generator of its own is left alone.",
		Stage:       rules.Silent,
		Consequence: "A call of it is no intrinsic: llc emits a call to a function of that name, which does not exist.",
		Cure:        "Move it to `include/llvm/IR/Intrinsics<T>.td`, and include that from `Intrinsics.td`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad: "def int_myisa_twice : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;\n" +
				"def : Pat<(int_myisa_twice i32:$a), (ADD $a, $a)>;\ndef SUB :",
			Good: "def SUB :",
		},
	},
	Run: onPatterns(selector, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		misplaced := slices.DeleteFunc(m.Own("Intrinsic"), func(intrinsic *tdscan.Record) bool {
			path, err := filepath.Rel(m.Backend.Dir, intrinsic.Span().File.Path)
			return err != nil || !filepath.IsLocal(path) || !isa.IsClear(intrinsic, "isTarget")
		})
		if len(misplaced) == 0 || slices.ContainsFunc(build.Of(m.Backend).Steps, func(step *build.Step) bool {
			return strings.Contains(step.Generator(), "intrinsic")
		}) {
			return
		}
		selected(set, func(match patterns.Match) {
			for n := range match.Source.All() {
				if i := slices.Index(misplaced, n.Record); i >= 0 {
					misplaced = slices.Delete(misplaced, i, i+1)
					found.Add(n.Record, "", diag.Finding{
						Message:     "the intrinsic " + n.Record.Name() + " is defined in the backend, where LLVM's IR does not see it",
						At:          diag.Label{Span: n.Record.Span()},
						Consequence: "llc would silently emit a call to a function of that name",
						Help:        "move it to a file that llvm/IR/Intrinsics.td includes",
					})
				}
			}
		})
	}),
}
