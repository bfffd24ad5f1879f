package isa

import (
	"slices"
	"strings"

	"backendlint/cppscan"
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
		for step := range flow.Walk(p, caller, flow.Options{Enter: func(*cppscan.Function) bool { return false }}).Calls(analyzer) {
			if slices.ContainsFunc(step.Arg(1), func(v *flow.Value) bool { return v.Text == convention.Name() }) {
				return true
			}
		}
	}
	return false
}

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
	body := p.Body(hooks[0])
	last := body.Child(len(body.Children) - 1)
	if last.Kind != cppscan.Return {
		return nil
	}
	list := flow.Eval(p, last.Child(0), flow.Options{Enter: flow.Small}).One()
	if name, ok := strings.CutSuffix(list.Text, "_SaveList"); ok && m.Record(name).IsA("CalleeSavedRegs") {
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
