package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var missingBarrier = &rules.Rule{
	ID:    "missing-barrier",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A jump or a return lacks isBarrier",
		Finds: "An instruction that a pattern selects for `br`, `brind` or the return node, and that lacks `isBarrier`. One " +
			"that can be predicated is exempt, and so is a jump that has a second operand or reads a register.",
		Stage: rules.CodeGen,
		Consequence: "LLVM believes that control falls through it: the verifier complains, and blocks are laid out or labelled " +
			"wrongly.",
		Says: []string{"MBB exits via … but doesn't end with a barrier instruction!"},
		Cure: "Set `isBarrier`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let isReturn = 1;\n  let isTerminator = 1;",
			Good: "let isReturn = 1;\n  let isTerminator = 1;\n  let isBarrier = 1;",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns, found.Fix = records.Always, setsFlags(m, "1")
		for _, inst := range m.Instructions() {
			// One that lacks its other flags has all of them in one finding.
			if missing := clearFlags(inst, "isBarrier"); len(missing) > 0 && neverFallsThrough(m, inst) &&
				len(missingFlags(m, inst, m.ControlOf(inst))) == 0 {
				found.Add(inst.Record, rules.List(missing), diag.Finding{
					Message:     inst.Name() + " never falls through, but lacks isBarrier",
					At:          diag.Label{Span: m.FlagPlace(inst.Record, missing[0])},
					Consequence: "LLVM would believe that control falls through it",
					Help:        "add " + lets(missing),
				})
			}
		}
		return nil
	}),
}
