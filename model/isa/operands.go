package isa

import (
	"iter"
	"slices"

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

	hasOtherOperator bool // its MIOperandInfo does not start with `ops`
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
	parts, _ := record.Dag("MIOperandInfo")
	return &OperandType{
		hasOtherOperator: record.IsA("Operand") && parts.Operator != nil && parts.Operator.Name() != "ops",
		Valid:            slices.ContainsFunc(operandClasses, record.IsA) || record.Unknown() != "",
		Width:            max(1, len(operand.Parts())),
		Class:            operand.RegisterClass(),
		HasEncoder:       !IsEmpty(record, "EncoderMethod"),
		HasPrinter:       state != tdscan.Absent && printer != "printOperand",
		HasDefault:       record.IsA("OperandWithDefaultOps"),
		IsPointerLike:    record.IsA("PointerLikeRegClass") && !record.IsA("RegisterClassLike"),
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
