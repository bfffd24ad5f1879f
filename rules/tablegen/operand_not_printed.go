package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
)

var operandNotPrinted = &rules.Rule{
	ID:    "operand-not-printed",
	Level: diag.Error,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary: "An operand is encoded but never printed",
		Finds: "An operand that a field of `Inst` takes and that the asm string does not name. Not reported: one that is tied " +
			"to a printed operand, can be only one register or has a default, and an instruction in which a `PrintMethod` " +
			"may print it.",
		Stage:       rules.Silent,
		Consequence: "The object is right and the assembly is wrong, so code that goes through an assembler changes its meaning.",
		Cure:        "Name the operand in the asm string.",
		Example:     rules.Example{File: instructionsFile, Bad: "\"sel\\t$rd, $rc, $rs, $rs\"", Good: "\"sel\\t$rd, $rc, $rs, $rt\""},
	},
	Run: onRecords(emitter, func(m *isa.ISA, found *flaws) error {
		found.concerns = hasOperand(m)
		if !m.Feeds("gen-asm-writer") {
			return nil
		}
		for _, e := range m.Encodings() {
			for _, operand := range m.Unprinted(e) {
				found.add(e.Record, "$"+operand.Name, diag.Finding{
					Message:     e.Name() + " encodes $" + operand.Name + ", but its asm string does not print it",
					At:          diag.Label{Span: e.Where("AsmString")},
					Consequence: "llc would silently leave the operand out of the assembly",
					Help:        "name $" + operand.Name + " in the asm string",
				})
			}
		}
		return nil
	}),
}
