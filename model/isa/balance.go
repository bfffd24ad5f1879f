package isa

import (
	"slices"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// imbalance returns the operands that only the asm string has, and those that only Inst has. An
// operand counts for those that are tied to it, and one that can be a single register needs neither.
func (m *ISA) imbalance(e *Encoding) (onlyPrinted, onlyEncoded []td.Operand) {
	operands, _ := e.Operands()
	inText, ok := printed(e.Instruction, operands)
	var inBits OperandSet
	for _, field := range e.Fields {
		inBits.add(field.Operand)
		ok = ok && field.Operand >= 0
	}
	if !ok || inText == inBits || e.Overflow != nil || len(operands) > maxOperands {
		return nil, nil
	}
	direct := inText | inBits
	inText, inBits = inText.withTies(e.Instruction, operands), inBits.withTies(e.Instruction, operands)
	if inText == inBits || !e.IsWritten() {
		return nil, nil
	}
	for i, operand := range operands {
		switch {
		case !direct.Has(i) || inText.Has(i) == inBits.Has(i) || m.mayBeOneRegister(operand):
		case inText.Has(i):
			onlyPrinted = append(onlyPrinted, operand)
		default:
			onlyEncoded = append(onlyEncoded, operand)
		}
	}
	return onlyPrinted, onlyEncoded
}

func (m *ISA) mayBeOneRegister(operand td.Operand) bool {
	class := m.TypeOf(operand).Class
	if class == nil {
		return operand.Type.IsA("RegClassByHwMode") || operand.Type.IsA("RegisterOperand")
	}
	members, err := m.Members(class)
	return err != nil || len(members) <= 1
}

// Unencoded returns the operands that are printed, and that nothing puts into the machine code.
func (m *ISA) Unencoded(e *Encoding) []td.Operand {
	operands, _ := m.imbalance(e)
	if len(operands) == 0 || !isEmpty(e.Record, "PostEncoderMethod") || len(m.Overlaps(e)) > 0 {
		return nil
	}
	return slices.DeleteFunc(operands, func(o td.Operand) bool { return !m.shouldBeEncoded(e, o) })
}

// shouldBeEncoded tells a forgotten operand from one that the opcode implies or that C++ encodes.
func (m *ISA) shouldBeEncoded(e *Encoding, operand td.Operand) bool {
	kind := m.TypeOf(operand)
	field, state := e.Bits(operand.Name)
	// An immediate with its own syntax may be an option, or accept only one value.
	parser, _ := operand.Type.Def("ParserMatchClass")
	isSpecial := kind.Class == nil && kind.Width == 1 && (kind.HasPrinter || parser != nil && parser.InUser())
	switch {
	case kind.HasDefault || state == tdscan.NotKnown || isSpecial && e.printsNext(operand):
		return false
	case state == tdscan.Unset && len(field) > 1: // a base class may declare what only some encodings have
		return !isSpecial || e.hasRoom(len(field)) && !e.isPlaced(operand.Name)
	case state == tdscan.Present && len(field) > 1 && !isSpecial && e.isPlaced(operand.Name):
		// `bits<4> rd = 0` makes the field a constant; `let rd = 0` does so on purpose.
		lets := e.Assignments(operand.Name)
		return len(lets) == 1 && lets[0].IsDeclaration && isLiteral(lets[0])
	case len(e.Fields) == 0 || kind.HasPrinter || isSpecial || !isEmpty(e.Record, "DecoderMethod") || m.encodesByHand():
		return false
	}
	operands, _ := e.Operands()
	if slices.ContainsFunc(operands, func(o td.Operand) bool { return m.TypeOf(o).HasEncoder && m.TypeOf(o).Class != nil }) {
		return false
	}
	const leastImmediate = 4
	return kind.Class != nil || e.hasRoom(leastImmediate)
}

// isPlaced reports whether some let puts a field into Inst, even if a later one replaces it.
func (e *Encoding) isPlaced(field string) bool {
	return slices.ContainsFunc(e.Assignments("Inst"), func(let tdscan.Assignment) bool { return let.Bits != nil && fieldIn(let) == field })
}

// printsNext reports whether an operand stands in the asm string for the one after it, as modifiers do.
func (e *Encoding) printsNext(operand td.Operand) bool {
	operands, _ := e.Operands()
	inText, _ := printed(e.Instruction, operands)
	next := IndexOf(operands, operand.Name) + 1
	return next < len(operands) && !inText.Has(next)
}

func (e *Encoding) hasRoom(bits int) bool {
	return strings.Contains(e.Layout, strings.Repeat("?", bits))
}

// encodesByHand reports whether encodeInstruction adds operands to what the generated code gives.
func (m *ISA) encodesByHand() bool {
	return m.hookSays("encodeInstruction", "getMachineOpValue", "getEncodingValue")
}

// Unprinted returns the operands that are encoded, and that nothing puts into the assembly.
func (m *ISA) Unprinted(e *Encoding) []td.Operand {
	_, unprinted := m.imbalance(e)
	operands, _ := e.Operands()
	printsMore := func(o td.Operand) bool { return m.TypeOf(o).HasPrinter && m.TypeOf(o).Width == 1 }
	return slices.DeleteFunc(unprinted, func(o td.Operand) bool {
		// A PrintMethod may go on to the next operand, and may show a number of another as an option.
		i, kind := IndexOf(operands, o.Name), m.TypeOf(o)
		return kind.HasDefault || i > 0 && printsMore(operands[i-1]) && !operands[i-1].IsOut && m.TypeOf(operands[i-1]).Class == nil ||
			kind.Class == nil && kind.Width == 1 && slices.ContainsFunc(operands, func(other td.Operand) bool { return other.Name != o.Name && printsMore(other) })
	})
}
