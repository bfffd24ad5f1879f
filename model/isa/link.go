package isa

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// CallsThatKeepLink returns the link register, and the calls that overwrite it without saying so.
func (m *ISA) CallsThatKeepLink() (*tdscan.Record, []*td.Instruction) {
	calls := slices.DeleteFunc(slices.Clone(m.Instructions()), func(inst *td.Instruction) bool {
		return m.FlowOf(inst) != Call || !IsClear(inst.Record, "isReturn") || !IsClear(inst.Record, "isTerminator")
	})
	if len(calls) == 0 {
		return nil, nil
	}
	link, total := m.linkRegister(), len(calls)
	if link == nil {
		return nil, nil
	}
	calls = slices.DeleteFunc(calls, func(call *td.Instruction) bool { return m.mayDefine(call, link) || m.hasOwnLink(call) })
	if len(calls) == 0 || !m.isAlwaysCalleeSaved(link) || len(calls) == total && m.savesByHand(link) {
		return nil, nil
	}
	return link, calls
}

// linkRegister returns the register that the backend gives LLVM as the return address, or nil.
func (m *ISA) linkRegister() *tdscan.Record {
	if m.Target() == nil {
		return nil
	}
	initializer := "Init" + m.Target().Name() + "MCRegisterInfo"
	var names []string
	for _, caller := range code.Of(m.Backend).FunctionsUsing(initializer) {
		names = append(names, m.argumentsIn(caller, 1, initializer)...)
	}
	if len(names) != 1 || !m.Record(names[0]).IsA("Register") {
		return nil
	}
	return m.Record(names[0])
}

func (m *ISA) mayDefine(inst *td.Instruction, register *tdscan.Record) bool {
	defs, state := inst.Defs("Defs")
	operands, known := inst.Operands()
	return state != tdscan.Present || !known || len(operands) > 0 && operands[0].IsOut ||
		slices.ContainsFunc(defs, func(def *tdscan.Record) bool { return m.Overlap(def, register) })
}

// isAlwaysCalleeSaved reports whether an ordinary call's mask preserves a register.
func (m *ISA) isAlwaysCalleeSaved(register *tdscan.Record) bool {
	lists := m.Own("CalleeSavedRegs")
	if usual := m.UsualCalleeSaved(); usual != nil {
		lists = []*tdscan.Record{usual}
	}
	saving := 0
	for _, list := range lists {
		members := m.MemberRecords(list)
		if slices.ContainsFunc(members, func(member *tdscan.Record) bool { return m.Overlap(member, register) }) {
			saving++
		} else if len(members) > 0 {
			return false
		}
	}
	return saving > 0
}

// savesByHand reports whether the frame lowering may save a register for another reason than a frame pointer.
func (m *ISA) savesByHand(register *tdscan.Record) bool {
	const hook = "determineCalleeSaves"
	c := code.Of(m.Backend)
	isRegister := func(value code.Expr) bool { return value.Mentions(register.Name()) }
	isForFrame := func(guard code.Expr) bool { return guard.Child(0).Ident() == "hasFP" }
	for _, function := range c.Definitions(hook) {
		for _, step := range c.Trace(function, func(*cppscan.Function) bool { return false }).Steps {
			for i := range step.Args() {
				if step.Kind == cppscan.Call && slices.ContainsFunc(step.Arg(i).Values(), isRegister) && !slices.ContainsFunc(step.Guards(), isForFrame) {
					return true
				}
			}
		}
	}
	return m.HookSays(hook, "getRARegister")
}

// hasOwnLink reports whether a call writes another callee-saved register, as that of a second ABI does.
func (m *ISA) hasOwnLink(call *td.Instruction) bool {
	defs, _ := call.Defs("Defs")
	uses, _ := call.Defs("Uses")
	return slices.ContainsFunc(m.Own("CalleeSavedRegs"), func(list *tdscan.Record) bool {
		return slices.ContainsFunc(m.MemberRecords(list), func(r *tdscan.Record) bool { return slices.Contains(defs, r) && !slices.Contains(uses, r) })
	})
}
