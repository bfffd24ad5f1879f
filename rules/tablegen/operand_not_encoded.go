package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

var operandNotEncoded = &rules.Rule{
	ID:    "operand-not-encoded",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "An operand is printed but never encoded",
		Finds: "An operand of the asm string that no field of `Inst` takes. Not reported: one that is tied to an encoded " +
			"operand, has a default, can be only one register or one number, or may be encoded by hand; and an instruction " +
			"with a `PostEncoderMethod`, `isCodeGenOnly` or `isAsmParserOnly`.",
		Stage:       rules.Silent,
		Consequence: "The assembly is right and the object is wrong: the operand's bits are always the same.",
		Cure:        "Put the field of the operand's name into `Inst`.",
		Example:     rules.Example{File: formatsFile, Bad: "", Good: "let Inst{15-12} = rt;"},
	},
	Run: onRecords(emitter, func(m *isa.ISA, found *flaws) error {
		found.concerns = hasOperand(m)
		for _, e := range m.Encodings() {
			for _, operand := range m.Unencoded(e) {
				name := operand.Name
				finding := diag.Finding{
					Message:     e.Name() + " prints $" + name + ", but Inst has no bits of it",
					At:          diag.Label{Span: m.Declared(e.Record, name)},
					Consequence: "llc would silently leave the operand out of the machine code",
					Help:        "add `let Inst{…} = " + name + ";`",
				}
				switch {
				case e.Record.Field(name).State() == tdscan.Absent:
					finding.At.Span = m.Locate(e.Record, isa.ListOf(operand), "$"+name)
					finding.Help = "declare `bits<N> " + name + ";`, and " + finding.Help
				case e.Record.Field(name).State() == tdscan.Present:
					finding.At.Span, finding.Help = e.Where(name), "leave the field "+name+" without a value"
				case e.HasFieldKeyword(name):
					finding.Help = "drop the keyword `field`: the emitter passes over such a field"
				}
				found.add(e.Record, "$"+name, finding)
			}
		}
		return nil
	}),
}
