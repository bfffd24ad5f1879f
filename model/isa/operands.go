package isa

import (
	"iter"
	"slices"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// OperandType is what the generators make of the record that an operand has as its type.
type OperandType struct {
	// Valid is false for a record that is known to be no kind of operand.
	Valid bool
	// Width is the number of machine operands that it stands for.
	Width int
	// Class is the register class, for a register.
	Class *tdscan.Record
	// HasEncoder and HasPrinter say that a method of the backend's handles it, or may. Such a
	// method is given the whole instruction.
	HasEncoder, HasPrinter bool
	// HasDefault says that patterns may leave it out.
	HasDefault bool
	// IsPointerLike says that it is a PointerLikeRegClass, such as ptr_rc.
	IsPointerLike bool
}

var operandClasses = []string{"Operand", "RegisterOperand", "RegisterClass", "RegisterClassLike", "PointerLikeRegClass", "unknown_class"}

// TypeOf describes the type of an operand. One that is no record gets the zero OperandType.
func (m *ISA) TypeOf(operand td.Operand) *OperandType {
	kind, ok := m.types.Load(operand.Type)
	if !ok {
		kind, _ = m.types.LoadOrStore(operand.Type, newOperandType(operand))
	}
	return kind.(*OperandType)
}

func newOperandType(operand td.Operand) *OperandType {
	record := operand.Type
	if record == nil {
		return &OperandType{}
	}
	printer, state := record.Text("PrintMethod")
	return &OperandType{
		Valid:         slices.ContainsFunc(operandClasses, record.IsA) || record.Unknown() != "",
		Width:         max(1, len(operand.Parts())),
		Class:         operand.RegisterClass(),
		HasEncoder:    !isEmpty(record, "EncoderMethod"),
		HasPrinter:    state != tdscan.Absent && printer != "printOperand",
		HasDefault:    record.IsA("OperandWithDefaultOps"),
		IsPointerLike: record.IsA("PointerLikeRegClass") && !record.IsA("RegisterClassLike"),
	}
}

// IndexOf returns the operand that has a name, or that has a part of that name; or -1.
func IndexOf(operands []td.Operand, name string) int {
	for i := range operands {
		if operands[i].Name == name || slices.Contains(operands[i].PartNames, name) {
			return i
		}
	}
	return -1
}

// Names yields the name of each operand and of each named part.
func Names(operands []td.Operand) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, operand := range operands {
			for _, name := range append([]string{operand.Name}, operand.PartNames...) {
				if name != "" && !yield(name) {
					return
				}
			}
		}
	}
}

// References yields each name that follows a `$` in an asm string or in Constraints.
func References(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text)-1; i++ {
			if text[i] == '\\' || text[i] == '$' && text[i+1] == '$' {
				i++
			} else if text[i] == '$' {
				start := i + 1
				if text[start] == '{' {
					start++
				}
				end := start
				for end < len(text) && isNameByte(text[end]) {
					end++
				}
				if i = end - 1; end > start && !yield(text[start:end]) {
					return
				}
			}
		}
	}
}

// FirstVariant keeps, of each `{a|b}` in an asm string, the alternative of the first printer.
func (m *ISA) FirstVariant() func(asm string) string {
	var variant int64
	if writers, _ := m.Target().Defs("AssemblyWriters"); len(writers) > 0 {
		variant, _ = writers[0].Int("Variant")
	}
	return func(asm string) string { return flatten(asm, int(variant)) }
}

func flatten(asm string, variant int) string {
	if !strings.Contains(asm, "{") {
		return asm
	}
	flat := make([]byte, 0, len(asm))
	depth, alternative := 0, 0
	for i := range len(asm) {
		c, escaped := asm[i], i > 0 && asm[i-1] == '\\'
		switch {
		case escaped:
		case c == '{' && depth == 0 && (i == 0 || asm[i-1] != '$'):
			depth, alternative = 1, 0
			continue
		case c == '{' && depth > 0:
			depth++
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				continue
			}
		case c == '|' && depth > 0:
			alternative++
			continue
		}
		if depth == 0 || alternative == variant {
			flat = append(flat, c)
		}
	}
	return string(flat)
}

// Mnemonic returns the first word of an instruction's asm string.
func Mnemonic(inst *td.Instruction) string {
	asm, _ := inst.Text("AsmString")
	if words := strings.Fields(asm); len(words) > 0 {
		return words[0]
	}
	return ""
}

// OperandSet holds the first maxOperands operands by their index.
type OperandSet uint64

const maxOperands = 64

// Has reports whether the set holds an operand.
func (s OperandSet) Has(i int) bool { return i >= 0 && s>>i&1 != 0 }

func (s *OperandSet) add(i int) {
	if i >= 0 {
		*s |= 1 << i
	}
}

// withTies adds the operands that Constraints ties to those of the set.
func (s OperandSet) withTies(inst *td.Instruction, operands []td.Operand) OperandSet {
	constraints, state := inst.Text("Constraints")
	if state == tdscan.NotKnown {
		return ^OperandSet(0)
	}
	for constraint := range strings.SplitSeq(constraints, ",") {
		var tied OperandSet
		for name := range References(constraint) {
			index := IndexOf(operands, name)
			if tied.add(index); index < 0 {
				return ^OperandSet(0)
			}
		}
		if s&tied != 0 {
			s |= tied
		}
	}
	return s
}

// printed returns the operands that any variant of the asm string names. It reports false if the
// string is empty, not known, or names what is no operand.
func printed(inst *td.Instruction, operands []td.Operand) (OperandSet, bool) {
	asm, _ := inst.Text("AsmString")
	var set OperandSet
	for name := range References(asm) {
		index := IndexOf(operands, name)
		if set.add(index); index < 0 {
			return 0, false
		}
	}
	return set, asm != ""
}
