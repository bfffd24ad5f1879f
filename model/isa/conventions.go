package isa

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/tdscan"
)

// IsPassedTo reports whether a function that names a convention gives it to one of CCState's, such as AnalyzeFormalArguments.
// One that a helper chooses may be for a special routine, and does not count.
func (m *ISA) IsPassedTo(convention *tdscan.Record, analyzer string) bool {
	p := cxx.Of(m.Backend)
	for use := range p.Uses(convention.Name()) {
		caller := use.Tree.Decl.Function()
		if caller == nil || !slices.ContainsFunc(p.CallsOf(analyzer), func(call *cppscan.Node) bool { return call.Tree.Decl == caller.Decl }) {
			continue
		}
		for step := range flow.Walk(p, caller, flow.Options{Enter: flow.None}).Calls(analyzer) {
			if slices.ContainsFunc(step.Arg(1), func(v *flow.Value) bool { return v.Text == convention.Name() }) {
				return true
			}
		}
	}
	return false
}

// PlacesResults reports whether a convention is that of an ordinary function's results. Besides IsPassedTo, it knows the only one
// that LowerReturn leads to, which may be called by hand, and one that GlobalISel's lowerReturn names.
func (m *ISA) PlacesResults(convention *tdscan.Record) bool {
	p := cxx.Of(m.Backend)
	var hooks []*cppscan.Decl
	for _, hook := range p.Definitions("LowerReturn") {
		hooks = append(hooks, hook.Decl)
	}
	reached := flow.GraphOf(m.Backend).From(hooks...)
	named := slices.DeleteFunc(m.Own("CallingConv"), func(other *tdscan.Record) bool {
		return !slices.ContainsFunc(slices.Collect(p.Uses(other.Name())), func(use *cppscan.Node) bool { return reached[use.Tree.Decl] })
	})
	return len(named) == 1 && named[0] == convention || m.IsPassedTo(convention, "AnalyzeReturn") ||
		slices.ContainsFunc(slices.Collect(p.Uses(convention.Name())), func(use *cppscan.Node) bool { return use.Tree.Decl.Name == "lowerReturn" })
}

// specialCases are the conditions of a convention that hold only for functions or values with an attribute.
var specialCases = []string{
	"CCIfCC", "CCIfNest", "CCIfInReg", "CCIfSRet", "CCIfByVal", "CCIfSwiftSelf", "CCIfSwiftError", "CCIfSwiftAsync", "CCIfCFGuardTarget",
}

// OrdinaryRegisters returns those that a convention may give to the values of a plain function.
func OrdinaryRegisters(convention *tdscan.Record) []*tdscan.Record {
	return AssignedRegisters(convention, func(action *tdscan.Record) bool {
		inner, _ := action.Def("SubAction")
		leadsToAnother := action.IsA("CCIf") && !action.IsA("CCIfNotVarArg") && inner.IsA("CCDelegateTo")
		return !slices.ContainsFunc(specialCases, action.IsA) && !leadsToAnother
	})
}

// AssignedRegisters returns those that a convention assigns, inside the actions that enter accepts.
func AssignedRegisters(convention *tdscan.Record, enter func(*tdscan.Record) bool) []*tdscan.Record {
	var all []*tdscan.Record
	EachAction(convention, func(action *tdscan.Record) bool {
		registers, _ := action.Defs("RegList")
		all = append(all, registers...)
		return enter(action)
	})
	return all
}

// IsAlwaysCalleeSaved reports whether a register is in every list that getCalleeSavedRegs returns.
func (m *ISA) IsAlwaysCalleeSaved(register *tdscan.Record) bool {
	lists, _ := saveListsOf(m.Backend)
	return len(lists) > 0 && !slices.ContainsFunc(lists, func(list *flow.Value) bool {
		return list.Object == nil || !list.Object.Record.IsA("CalleeSavedRegs") || !slices.Contains(m.MemberRecords(list.Object.Record), register)
	})
}

var saveListsOf = model.PerBackend(func(b *model.Backend) (lists flow.Values, _ error) {
	p := cxx.Of(b)
	for _, class := range cxx.Leaves(p.Subclasses("TargetRegisterInfo")) {
		for _, hook := range class.Methods("getCalleeSavedRegs") {
			lists = append(lists, flow.Walk(p, hook, flow.Options{}).Result...)
		}
	}
	return lists, nil
})

// EachAction visits a convention and its actions in order, and enters those that visit accepts. It reports false if some are not known.
func EachAction(convention *tdscan.Record, visit func(*tdscan.Record) bool) bool {
	isEntered := map[*tdscan.Record]bool{}
	var enter func(action *tdscan.Record) bool
	enter = func(action *tdscan.Record) bool {
		if isEntered[action] || !visit(action) {
			return true
		}
		isEntered[action] = true // conventions may delegate to each other
		defer delete(isEntered, action)
		inner, ok := innerActions(action)
		return ok && !slices.ContainsFunc(inner, func(next *tdscan.Record) bool { return !enter(next) })
	}
	return enter(convention)
}

// innerActions returns the actions directly inside a convention or an action. It reports false if they are not known.
func innerActions(action *tdscan.Record) ([]*tdscan.Record, bool) {
	if actions, state := action.Defs("Actions"); state != tdscan.Absent {
		return actions, state == tdscan.Present && IsClear(action, "Custom")
	}
	for _, field := range []string{"SubAction", "CC"} {
		if inner, state := action.Def(field); state != tdscan.Absent {
			return []*tdscan.Record{inner}, state == tdscan.Present
		}
	}
	return nil, true
}

// UsualCalleeSaved returns the CalleeSavedRegs that getCalleeSavedRegs returns when none of its special cases applies, or nil.
func (m *ISA) UsualCalleeSaved() *tdscan.Record {
	p := cxx.Of(m.Backend)
	hooks := p.Definitions("getCalleeSavedRegs")
	if len(hooks) != 1 {
		return nil
	}
	exits := flow.Walk(p, hooks[0], flow.Options{}).Exits()
	if len(exits) == 0 {
		return nil
	}
	last := exits[len(exits)-1]
	for step := last; step != nil; step = step.Frame.Call {
		if step.Node.Enclosing(cppscan.If) != nil || step.Node.Enclosing(cppscan.Switch) != nil {
			return nil
		}
	}
	if name, ok := strings.CutSuffix(last.Result.One().Text, "_SaveList"); ok && m.Record(name).IsA("CalleeSavedRegs") {
		return m.Record(name)
	}
	return nil
}

// LinkRegister returns the register that the backend gives Init<Target>MCRegisterInfo as that of the return address, or nil.
func (m *ISA) LinkRegister() *tdscan.Record {
	if m.Target() == nil {
		return nil
	}
	p := cxx.Of(m.Backend)
	var given flow.Values
	for use := range p.Uses("Init" + m.Target().Name() + "MCRegisterInfo") {
		if caller := use.Tree.Decl.Function(); caller != nil {
			for _, step := range flow.Walk(p, caller, flow.Options{Enter: flow.Small}).Steps {
				if step.Node == use.Parent {
					given = append(given, step.Arg(1)...)
				}
			}
		}
	}
	if register := m.Record(given.One().Text); register.IsA("Register") {
		return register
	}
	return nil
}
