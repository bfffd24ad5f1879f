package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var unmarkedBranch = &rules.Rule{
	ID:    "unmarked-branch",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A branch lacks isBranch or isTerminator",
		Finds: "An instruction that a pattern selects for `br`, `brind`, `brcond`, `brcc` or a node of the target's that takes" +
			" a block, and that lacks either flag; and one with `isBranch` that the C++ creates and that is no terminator. " +
			"Forms that only the assembler knows, and pseudos with a custom inserter, are exempt. It is a warning for one " +
			"that no pattern selects, or that lacks only `isBranch`.",
		Stage:       rules.Silent,
		Consequence: "Copies and spills are placed after the branch, where they never run, or the branch is deleted as dead code.",
		Says:        []string{"MBB exits via … but the branch isn't a terminator instruction!"},
		Cure:        "Set `isBranch` and `isTerminator`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "bb:$target)]> {\n  let isBranch = 1;\n}",
			Good: "bb:$target)]> {\n  let isBranch = 1;\n  let isTerminator = 1;\n}",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns, found.Fix = records.Always, setsFlags(m, "1")
		for _, inst := range m.Instructions() {
			missing := missingFlags(m, inst, isa.Jump, isa.IndirectJump, isa.ConditionalBranch, isa.OtherBranch)
			if len(missing) > 0 {
				level := diag.Error
				if m.ControlOf(inst) == 0 || len(missing) == 1 && missing[0] == "isBranch" {
					level = diag.Warning
				}
				found.Add(inst.Record, rules.List(missing), diag.Finding{
					Level:       level,
					Message:     "the branch " + inst.Name() + " lacks " + rules.List(missing),
					At:          diag.Label{Span: m.FlagPlace(inst.Record, missing[0])},
					Consequence: "llc would silently put code after the branch, or delete it",
					Help:        "add " + lets(missing),
				})
			}
		}
		return nil
	}),
}
