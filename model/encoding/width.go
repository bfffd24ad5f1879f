package encoding

import (
	"math/bits"

	"backendlint/model/isa"
	"backendlint/model/td"
)

// PlainWidth returns how many low bits of an operand, or of its part with a name, the generated encoder
// copies as they are. It is 0 if C++ has a hand in it, or the instruction is replaced before it is encoded.
func (s *Set) PlainWidth(inst *td.Instruction, operand td.Operand, name string) int {
	if inst == nil || len(s.For(inst)) != 1 {
		return 0
	}
	e := s.For(inst)[0]
	field, kind := e.FieldNamed(name), s.ISA.TypeOf(operand)
	if post, _ := inst.Text("PostEncoderMethod"); field == nil || kind.HasEncoder || kind.Width > 1 && name == operand.Name || post != "" ||
		!isa.IsEmpty(e.OperandOf(*field).Type, "EncoderMethod") && kind.Width > 1 ||
		!isa.IsClear(inst.Record, "usesCustomInserter") || field.Used&(field.Used+1) != 0 {
		return 0
	}
	return bits.OnesCount64(field.Used)
}
