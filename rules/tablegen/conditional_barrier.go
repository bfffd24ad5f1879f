package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var conditionalBarrier = &rules.Rule{
	ID:    "conditional-barrier",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A conditional branch has isBarrier",
		Finds: "An instruction with `isBarrier` that patterns select only for `brcond`, `brcc` or a node that the target " +
			"lowers them to.",
		Stage: rules.CodeGen,
		Consequence: "LLVM believes that control never falls through it: the verifier complains, and the next block may be moved " +
			"away.",
		Says:    []string{"MBB exits via conditional branch/fall-through but ends with a barrier instruction!"},
		Cure:    "Clear `isBarrier`.",
		Example: rules.Example{File: instructionsFile, Bad: "let isBarrier = 1 in def BNZ :", Good: "def BNZ :"},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Fix = setsFlags(m, "0")
		for _, inst := range m.Instructions() {
			if m.ControlOf(inst) == isa.ConditionalBranch && inst.Is("isBarrier") {
				found.Add(inst.Record, "isBarrier", diag.Finding{
					Message:     "the conditional branch " + inst.Name() + " has isBarrier",
					At:          diag.Label{Span: inst.Where("isBarrier")},
					Consequence: "LLVM would believe that control never falls through it",
					Help:        "clear isBarrier for it",
				})
			}
		}
		return nil
	}),
}
