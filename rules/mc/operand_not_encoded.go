package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var operandNotEncoded = &rules.Rule{
	ID:    "operand-not-encoded",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "An operand is printed but never encoded",
		Finds: "An operand of the asm string that no field of `Inst` takes, when the generated encoder is called. Not reported: one that " +
			"is tied to an encoded operand, has a default, can be only one register or one number, or that `encodeInstruction` or an " +
			"`EncoderMethod` reads; and an instruction with a `PostEncoderMethod`, `isCodeGenOnly` or `isAsmParserOnly`. It is a note " +
			"for an instruction that nothing selects, builds or parses.",
		Stage:       rules.Silent,
		Consequence: "The assembly is right and the object is wrong: the operand's bits are always the same.",
		Cure:        "Put the field of the operand's name into `Inst`.",
		Example:     rules.Example{File: formatsFile, Bad: "", Good: "let Inst{15-12} = rt;"},
	},
	Run: onEncodings(emitter, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		found.Concerns = hasOperand(m)
		found.Supersedes = []string{"undecodable-operand", "overlapping-encodings"}
		byHand := newHandReader(m, found)
		for _, e := range set.All {
			operands, _ := e.Operands()
			unencoded, _ := compareOperands(m, e)
			for _, i := range unencoded {
				if !isa.IsEmpty(e.Record, "PostEncoderMethod") || !isForgotten(m, e, i) || !set.IsUsed() {
					continue
				}
				calls := []hookCall{{"MCCodeEmitter", "encodeInstruction", -1}}
				for _, field := range e.Fields {
					calls = append(calls, methodCall(m, operands, field.Operand, "MCCodeEmitter", "EncoderMethod"))
				}
				if byHand.reads(e, i, calls) {
					continue
				}
				name := operands[i].Name
				finding := diag.Finding{
					Level:       levelByUse(m, e.Instruction),
					Message:     e.Name() + " prints $" + name + ", but Inst has no bits of it",
					At:          diag.Label{Span: m.Declared(e.Holder, name)},
					Consequence: "llc would silently leave the operand out of the machine code",
					Help:        "add `let Inst{…} = " + name + ";`",
				}
				switch state := e.Holder.Field(name).State(); {
				case state == tdscan.Absent:
					finding.At.Span = m.Locate(e.Record, isa.ListOf(operands[i]), "$"+name)
					finding.Help = "declare `bits<N> " + name + ";`, and " + finding.Help
				case state == tdscan.Present:
					finding.At.Span, finding.Help = e.Holder.Where(name), "leave the field "+name+" without a value"
				case e.Holder.HasFieldKeyword(name):
					finding.Help = "drop the keyword `field`: the emitter passes over such a field"
				}
				finding.Help += "\n" + encoding.Picture(e.Unset, e)
				found.Add(e.Record, "$"+name, finding)
			}
		}
	}),
}

// isForgotten tells a forgotten operand from one that the opcode implies.
func isForgotten(m *isa.ISA, e *encoding.Encoding, i int) bool {
	operands, _ := e.Operands()
	operand, kind := operands[i], m.TypeOf(operands[i])
	field, state := e.Holder.Bits(operand.Name)
	// An immediate with its own syntax may be an option, or accept only one value.
	parser, _ := operand.Type.Def("ParserMatchClass")
	hasOwnSyntax := kind.Class == nil && kind.Width == 1 && (kind.HasPrinter || parser != nil && parser.InUser())
	// A modifier stands in the asm string for the operand after it.
	isModifier := hasOwnSyntax && i+1 < len(operands) && !isa.Printed(e.Instruction)[i+1]
	// Some let puts the field into Inst, even if a later one replaces it.
	isPlaced := func() bool {
		return slices.ContainsFunc(e.Holder.Assignments("Inst"), func(let tdscan.Assignment) bool {
			return let.Bits != nil && let.ValueName == operand.Name
		})
	}
	switch {
	case kind.HasDefault || state == tdscan.NotKnown || isModifier:
		return false
	case state == tdscan.Unset && len(field) > 1: // a base class may declare what only some encodings have
		return !hasOwnSyntax || hasRoom(e, len(field)) && !isPlaced()
	case state == tdscan.Present && len(field) > 1 && !hasOwnSyntax && isPlaced():
		// `bits<4> rd = 0` in a class makes the field a constant; in the def, or with `let`, that is on purpose.
		lets := e.Holder.Assignments(operand.Name)
		return len(lets) == 1 && lets[0].IsDeclaration && lets[0].IsNumber && !e.Holder.Statement().Contains(lets[0].Span)
	case len(e.Fields) == 0 || kind.HasPrinter || hasOwnSyntax || !isa.IsEmpty(e.Holder, "DecoderMethod"):
		return false
	}
	const shortestImmediate = 4
	return kind.Class != nil || hasRoom(e, shortestImmediate)
}

func hasRoom(e *encoding.Encoding, bits int) bool {
	for _, width := range e.Unset.Runs() {
		if width >= bits {
			return true
		}
	}
	return false
}
