package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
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
	Run: onEncodings(emitter, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		found.Concerns = records.Always
		found.Supersedes = []string{"operand-not-encoded", "undecodable-operand"}
		for _, e := range set.All {
			i := slices.IndexFunc(e.Fields, func(f encoding.Field) bool { return f.Operand < 0 })
			if i < 0 || e.IsAdditional() {
				continue
			}
			name := e.Fields[i].Name
			operands, _ := e.Operands()
			unused := slices.DeleteFunc(slices.Collect(isa.Names(operands)), func(other string) bool { return e.FieldNamed(other) != nil })
			finding := diag.Finding{
				Message:     "the encoding of " + e.Name() + " has the field " + name + ", but no operand $" + name,
				At:          diag.Label{Span: e.Span()},
				Related:     []diag.Label{{Span: m.Declared(e.Holder, name), Text: "the field"}},
				Consequence: records.Refused("No operand named " + name + " in record " + e.Name()),
				Help: records.MeantOperand(name, unused, slices.Values(unused)) + "give it a value, as in `let " + name + " = 0;`\n" +
					encoding.Picture(e.Fields[i].Mask, e),
			}
			switch {
			case e.IsVariableLength:
				finding.Consequence = records.Refused("'" + e.Name() + "' does not have an operand named '$" + name + "'!")
			case !e.Fields[i].ByPosition:
			case m.Record("ascend") != nil: // the emitter began to count the operands when it gained variable lengths
				finding.Consequence = records.Refused("Too few operands in record " + e.Name())
			case !e.StandsForItself() || e.IsVariadic() || !set.IsUsed():
				continue
			default:
				finding.Level, finding.Consequence = diag.Warning, "the emitter would read past the last operand when it encodes "+e.Name()
			}
			found.Add(e.Record, name, finding)
		}
	}),
}
