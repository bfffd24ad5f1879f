package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var unmarkedCall = &rules.Rule{
	ID:    "unmarked-call",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A call lacks isCall",
		Finds: "An instruction that a pattern selects for the node that `LowerCall` makes, and that lacks `isCall`. A tail " +
			"call that is a terminator is exempt.",
		Stage:       rules.Silent,
		Consequence: "LLVM takes the caller for a leaf function, so frame lowering may leave out what a call needs.",
		Cure:        "Set `isCall`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let Defs = [LR], Uses = [SP] in {",
			Good: "let isCall = 1, Defs = [LR], Uses = [SP] in {",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns, found.Fix = records.Always, setsFlags(m, "1")
		for _, inst := range m.Instructions() {
			missing := missingFlags(m, inst, isa.Call)
			if len(missing) > 0 {
				found.Add(inst.Record, rules.List(missing), diag.Finding{
					Message:     "the call " + inst.Name() + " lacks isCall",
					At:          diag.Label{Span: m.FlagPlace(inst.Record, missing[0])},
					Consequence: "LLVM would take a function that calls for a leaf",
					Help:        "add " + lets(missing),
				})
			}
		}
		return nil
	}),
}
