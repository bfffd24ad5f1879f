package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var unmarkedReturn = &rules.Rule{
	ID:    "unmarked-return",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A return lacks isReturn or isTerminator",
		Finds: "An instruction that a pattern selects for the node that `LowerReturn` makes, and that lacks either flag. As " +
			"a warning: one with `isReturn` that the C++ creates and that is no terminator.",
		Stage:       rules.Silent,
		Consequence: "No epilogue is inserted, or the return is deleted as dead code. The verifier passes.",
		Cure:        "Set `isReturn`, `isTerminator` and `isBarrier`.",
		Example:     rules.Example{File: instructionsFile, Bad: "let isReturn = 1;", Good: "let isReturn = 1;\n  let isTerminator = 1;"},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns, found.Fix = records.Always, setsFlags(m, "1")
		for _, inst := range m.Instructions() {
			missing := missingFlags(m, inst, isa.Return)
			if len(missing) > 0 {
				level := diag.Error
				if m.ControlOf(inst) == 0 { // it may be created too late for any harm
					level = diag.Warning
				}
				found.Add(inst.Record, rules.List(missing), diag.Finding{
					Level:       level,
					Message:     "the return " + inst.Name() + " lacks " + rules.List(missing),
					At:          diag.Label{Span: m.FlagPlace(inst.Record, missing[0])},
					Consequence: "llc would silently drop or misplace the epilogue, or delete the return",
					Help:        "add " + lets(missing),
				})
			}
		}
		return nil
	}),
}
