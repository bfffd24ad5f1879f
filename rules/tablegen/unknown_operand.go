package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
)

var unknownOperand = &rules.Rule{
	ID:    "unknown-operand",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "An asm string or a constraint names an operand that does not exist",
		Finds: "A `$name` in `AsmString` or `Constraints` that is in neither `(outs)` nor `(ins)`. Of `{a|b}`, the first " +
			"printer's variant counts.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"does not have an operand named '$…'!"},
		Cure:        "Use the name in the operand list. Write `$$` for a dollar sign.",
		Example:     rules.Example{File: instructionsFile, Bad: "\"lui\\t$rd, $value\"", Good: "\"lui\\t$rd, $imm\""},
	},
	Run: onRecords(isa.InstructionReaders, func(m *isa.ISA, found *flaws) error {
		found.concerns = always
		flatten, prints := m.FirstVariant(), m.Feeds("gen-asm-writer")
		for _, inst := range m.Instructions() {
			operands, ok := m.SoundOperands(inst)
			for _, field := range []string{"AsmString", "Constraints"} {
				text, _ := inst.Text(field)
				if !ok || field == "AsmString" && !prints {
					continue
				}
				text = flatten(text)
				for name := range isa.References(text) {
					if isa.IndexOf(operands, name) >= 0 {
						continue
					}
					used := slices.Collect(isa.References(text))
					unused := slices.DeleteFunc(slices.Collect(isa.Names(operands)), func(other string) bool { return slices.Contains(used, other) })
					found.add(inst.Record, "$"+name, diag.Finding{
						Message:     "the " + field + " of " + inst.Name() + " names $" + name + ", which is none of its operands",
						At:          diag.Label{Span: m.Locate(inst.Record, field, "$"+name)},
						Consequence: refused("'" + inst.Name() + "' does not have an operand named '$" + name + "'!"),
						Help:        meant(name, unused, isa.Names(operands)) + "add it to (outs) or (ins)",
					})
					ok = false
					break
				}
			}
		}
		return nil
	}),
}
