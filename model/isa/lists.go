package isa

import (
	"backendlint/model/td"
	"backendlint/tdscan"
)

// ListFault is what the generators refuse in an instruction's operand lists.
type ListFault struct {
	Field string // OutOperandList or InOperandList
	Word  string // the text at fault, if there is any
	Kind  ListFaultKind
}

// ListFaultKind sorts the faults of operand lists.
type ListFaultKind int

// The kinds of fault.
const (
	ListUnset ListFaultKind = iota + 1
	WrongListOperator
	NoOperandClass
	NamelessOperand
	RepeatedName
	WrongPartCount
)

// ListFaultOf returns the first fault in the operand lists of an instruction, if any.
func (m *ISA) ListFaultOf(inst *td.Instruction) (ListFault, bool) {
	fault, ok := m.listFaults()[inst]
	return fault, ok
}

func (m *ISA) findListFaults() map[*td.Instruction]ListFault {
	faults := map[*td.Instruction]ListFault{}
	for _, inst := range m.Instructions() {
		if fault, ok := m.findListFault(inst); ok {
			faults[inst] = fault
		}
	}
	return faults
}

func (m *ISA) findListFault(inst *td.Instruction) (ListFault, bool) {
	for side, list := range td.OperandLists {
		switch operator, state := inst.ListOperator(side); {
		case state == tdscan.Unset:
			return ListFault{list.Field, "", ListUnset}, true
		case operator != nil && operator.Name() != list.Operator:
			return ListFault{list.Field, operator.Name(), WrongListOperator}, true
		}
	}
	operands, _ := inst.Operands()
	for i, operand := range operands {
		fault := ListFault{Field: ListOf(operand)}
		switch kind := m.TypeOf(operand); {
		case operand.Type == nil:
		case !kind.Valid:
			fault.Word, fault.Kind = Label(operand.Type), NoOperandClass
		case operand.Name == "":
			fault.Word, fault.Kind = Label(operand.Type), NamelessOperand
		case IndexOf(operands, operand.Name) < i:
			fault.Word, fault.Kind = "$"+operand.Name, RepeatedName
		case len(operand.PartNames) > 0 && operand.Type.Field("MIOperandInfo").State() == tdscan.Present && len(operand.PartNames) != len(operand.Parts()):
			fault.Word, fault.Kind = "$"+operand.Name, WrongPartCount
		}
		if fault.Kind != 0 {
			return fault, true
		}
	}
	return ListFault{}, false
}

// ListOf returns the field that holds an operand.
func ListOf(operand td.Operand) string {
	if operand.IsOut {
		return td.OperandLists[0].Field
	}
	return td.OperandLists[1].Field
}

// SoundOperands is Instruction.Operands, but reports false for lists with a fault, too.
func (m *ISA) SoundOperands(inst *td.Instruction) ([]td.Operand, bool) {
	operands, known := inst.Operands()
	_, faulty := m.ListFaultOf(inst)
	return operands, known && !faulty
}

// HasUnknownOperand reports whether the asm string or the pattern of an instruction names what is no
// operand. The operand lists are then in doubt, and that mistake has its own finding.
func (m *ISA) HasUnknownOperand(inst *td.Instruction) bool {
	operands, _ := inst.Operands()
	asm, _ := inst.Text("AsmString")
	for name := range References(asm) {
		if IndexOf(operands, name) < 0 && m.Feeds("gen-asm-writer") {
			return true
		}
	}
	trees, _ := inst.List("Pattern")
	fault, _ := m.NameFaultOf(&Selection{Record: inst.Record, Instruction: inst, Source: trees})
	return fault.Kind == NotAnOperand
}
