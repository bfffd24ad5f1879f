package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
)

var fieldWithoutOperand = &rules.Rule{
	ID:    "field-without-operand",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A field of an encoding has no operand",
		Finds: "A field that reaches `Inst`, has no value, and is named like none of the instruction's operands. Where LLVM " +
			"still matches by position, only a field for which no operand is left.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops. One that matches by position writes an emitter that reads past the last operand.",
		Says:        []string{"No operand named … in record …", "Too few operands in record …"},
		Cure:        "Name the field and the operand alike, or give the field a value with `let`.",
		Example:     rules.Example{File: instructionsFile, Bad: "[(MyISARet)]> {", Good: "[(MyISARet)]> {\n  let target = 0;"},
	},
	Run: onRecords(emitter, func(m *isa.ISA, found *flaws) error {
		found.concerns = always
		for _, e := range m.Encodings() {
			i := slices.IndexFunc(e.Fields, func(f isa.Field) bool { return f.Operand < 0 })
			if i < 0 || m.HasUnknownOperand(e.Instruction) {
				continue
			}
			name := e.Fields[i].Name
			operands, _ := e.Operands()
			unused := slices.DeleteFunc(slices.Collect(isa.Names(operands)), func(other string) bool { return e.Field(other) != nil })
			finding := diag.Finding{
				Message:     "the encoding of " + e.Name() + " has the field " + name + ", but no operand $" + name,
				At:          diag.Label{Span: e.Span()},
				Related:     []diag.Label{{Span: m.Declared(e.Record, name), Text: "the field"}},
				Consequence: refused("No operand named " + name + " in record " + e.Name()),
				Help:        meant(name, unused, slices.Values(unused)) + "give it a value, as in `let " + name + " = 0;`",
			}
			if e.Fields[i].ByPosition {
				if !e.IsWritten() || e.IsVariadic() {
					continue
				}
				finding.Level, finding.Consequence = diag.Warning, "the emitter would read past the last operand when it encodes "+e.Name()
			}
			found.add(e.Record, name, finding)
		}
		return nil
	}),
}
