package encoding

import (
	"math/bits"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/td"
)

// PlainWidth returns how many low bits of an operand, or of its part with a name, the generated encoder
// copies as they are. It is 0 if C++ changes it, or the instruction is replaced before it is encoded.
func (s *Set) PlainWidth(inst *td.Instruction, operand td.Operand, name string) int {
	if inst == nil || len(s.For(inst)) != 1 {
		return 0
	}
	e := s.For(inst)[0]
	field, kind := e.FieldNamed(name), s.ISA.TypeOf(operand)
	if post, _ := inst.Text("PostEncoderMethod"); field == nil || kind.Width > 1 && name == operand.Name || post != "" ||
		kind.HasEncoder && (kind.Class != nil || kind.Width > 1 || !s.copiesImmediate(operand)) ||
		!isa.IsEmpty(e.OperandOf(*field).Type, "EncoderMethod") && kind.Width > 1 ||
		!isa.IsClear(inst.Record, "usesCustomInserter") || field.Used&(field.Used+1) != 0 {
		return 0
	}
	return bits.OnesCount64(field.Used)
}

// copiesImmediate reports whether an operand's EncoderMethod returns an immediate as it is, and tests nothing of it.
func (s *Set) copiesImmediate(operand td.Operand) bool {
	name, _ := operand.Type.Text("EncoderMethod")
	copiers, _ := copiersOf(s.ISA.Backend)
	return copiers.Value(name, func() bool {
		p := cxx.Of(s.ISA.Backend)
		methods := p.Definitions(name)
		if len(methods) != 1 || len(methods[0].Params) < 2 {
			return false
		}
		trace := flow.Walk(p, methods[0], flow.Options{Enter: flow.Small, Given: func(step *flow.Step) (flow.Values, bool) {
			return flow.Bool(step.Calls("isImm")), step.Calls("MCOperand::isImm", "MCOperand::isReg", "MCOperand::isExpr")
		}})
		result := trace.Result.One()
		if !result.IsResultOf("MCOperand::getImm") || trace.Incomplete != nil {
			return false
		}
		read := result.Origin().From.Receiver.One()
		return read.IsResultOf("getOperand") && read.Origin().From.Arg(0).One().Node == methods[0].Params[1].Var &&
			!slices.ContainsFunc(trace.Steps, func(step *flow.Step) bool {
				return step.Node.Kind == cppscan.Call && step.Node.Ident() == "assert" || !step.When.IsSure()
			})
	})
}

var copiersOf = model.PerBackend(func(*model.Backend) (*memo.Map[string, bool], error) { return new(memo.Map[string, bool]), nil })
