package selection

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var patternNeverMatches = &rules.Rule{
	ID:    "pattern-never-matches",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A pattern has a constant on the left of a commutative node",
		Finds: "A source with an `imm` or a number as the first operand of a node such as `add`. LLVM always moves a constant to " +
			"the right, so llvm-tblgen drops the pattern.",
		Stage:       rules.Silent,
		Consequence: "The instruction is never selected for it: the code is slower, or llc cannot select.",
		Says:        []string{"Pattern can never match: Immediate value must be on the RHS of commutative operators!"},
		Cure:        "Swap the operands.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "def : Pat<(add simm16:$imm, i32:$a), (ADDI $a, simm16:$imm)>;\ndef SUB :",
			Good: "def SUB :",
		},
	},
	Run: onPatterns(selector, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		for _, p := range set.All {
			if p.Dropped != patterns.ConstantOnTheLeft {
				continue
			}
			if n := p.Sources[0].Find(patterns.HasConstantOnTheLeft); n != nil {
				found.Add(p.Record, n.Record.Name(), diag.Finding{
					Message:     patternName(p.Record) + " has a constant on the left of " + n.Record.Name() + ", where LLVM never leaves one",
					At:          diag.Label{Span: m.Locate(p.Record, p.Field(), n.Record.Name())},
					Consequence: "llvm-tblgen would drop it: Pattern can never match",
					Help:        "swap the operands",
				})
			}
		}
	}),
}
