package mc

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/model/flow"
	"backendlint/rules"
)

var fixupOffsetAddedTwice = &rules.Rule{
	ID:    "fixup-offset-added-twice",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "applyFixup adds the offset to a pointer that has it already",
		Finds: "An index into `Data`, or a sum with it, that depends on `Fixup.getOffset()`, where this LLVM's `applyFixup` " +
			"takes a `uint8_t *` to the fixup's own bytes.",
		Stage:       rules.Silent,
		Consequence: "The fixup is applied at twice its offset, so a branch keeps 0 and another instruction is damaged.",
		Says:        []string{"Invalid fixup offset!"},
		Cure:        "Index `Data` from 0.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "Data[Fixup.getOffset() + Bit / 8]",
			Good: "Data[Bit / 8]",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		p.SkipPartWithoutLLVM()
		declared := f.Program.Global("MCAsmBackend").Member("applyFixup").Function()
		isPointer := func(param cppscan.Param) bool { return f.Program.TypeOf(param.Var).Is("uint8_t") }
		if declared == nil || !slices.ContainsFunc(declared.Params, isPointer) {
			return nil
		}
		for _, backend := range f.Backends {
			trace := f.Apply(backend, fixups.Application{})
			if sum := findOffsetSum(trace); sum != nil {
				report(p, diag.Finding{
					Subject:     backend.Name,
					Message:     "applyFixup of " + backend.Name + " adds getOffset() to Data, which points at the fixup already",
					At:          diag.Label{Span: sum.Span},
					Consequence: "other bytes would be patched, with no message, perhaps past the end of the fragment",
					Help:        "index Data from 0",
				})
			} else if trace.Incomplete != nil {
				p.Skip(trace.Incomplete)
			}
		}
		return nil
	}),
}

// findOffsetSum returns an expression that joins the bytes with the offset of the fixup, or nil.
func findOffsetSum(trace *flow.Trace) *cppscan.Node {
	isOffset := func(v *flow.Value) bool { return v.IsResultOf("MCFixup::getOffset") }
	for _, step := range trace.Steps {
		for v := range slices.Concat(step.Receiver, step.Result, slices.Concat(step.Args...)).Sources() {
			if v.From == nil {
				continue
			}
			node, bytes, index := v.From.Node, v.From.Receiver, v.From.Arg(0)
			if node.Text == "+" || node.Text == "+=" {
				bytes, index = v.From.Arg(0), v.From.Arg(1)
			} else if node.Kind != cppscan.Index {
				continue
			}
			if fixups.IsData(bytes.One()) && index.DependsOn(isOffset) {
				return node
			}
		}
	}
	return nil
}
