package isa

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/code"
	"backendlint/tdscan"
)

// PlacesArguments reports whether the C++ passes a convention by name to place a function's arguments.
// One that is only for calls is a helper routine's, with fixed arguments.
func (m *ISA) PlacesArguments(convention *tdscan.Record) bool {
	return m.isPassedTo(convention, "AnalyzeFormalArguments")
}

// PlacesResults is PlacesArguments for what a function returns. A backend that never calls
// AnalyzeReturn, as under GlobalISel, is taken to use the one RetCC that its C++ names.
func (m *ISA) PlacesResults(convention *tdscan.Record) bool {
	c := code.Of(m.Backend)
	if c.Mentions("AnalyzeReturn") {
		return m.isPassedTo(convention, "AnalyzeReturn")
	}
	named := slices.DeleteFunc(m.Own("CallingConv"), func(r *tdscan.Record) bool { return !strings.HasPrefix(r.Name(), "RetCC") || !c.Mentions(r.Name()) })
	return len(named) == 1 && named[0] == convention
}

// isPassedTo parses only the functions that name both.
func (m *ISA) isPassedTo(convention *tdscan.Record, analyzer string) bool {
	for _, caller := range code.Of(m.Backend).FunctionsUsing(convention.Name()) {
		if code.Says(caller.Decl, analyzer) && slices.Contains(m.argumentsIn(caller, 1, analyzer), convention.Name()) {
			return true
		}
	}
	return false
}

// argumentsIn returns the names that a function may pass to another, at a position.
func (m *ISA) argumentsIn(caller *cppscan.Function, position int, callee string) []string {
	var names []string
	for call := range code.Of(m.Backend).Trace(caller, func(*cppscan.Function) bool { return false }).Calls(callee) {
		for _, value := range call.Arg(position).Values() {
			if value.Kind == cppscan.Name && !slices.Contains(names, value.Ident()) {
				names = append(names, value.Ident())
			}
		}
	}
	return names
}

// WithoutStackSlot returns the types that a convention may put in registers and nowhere else.
// For one that names no type, that is a nil record.
func WithoutStackSlot(convention *tdscan.Record) []*tdscan.Record {
	var types []*tdscan.Record
	EachAction(convention, func(action *tdscan.Record) bool {
		named, _ := action.Defs("VTs")
		for _, valueType := range named {
			if !slices.Contains(types, valueType) {
				types = append(types, valueType)
			}
		}
		return true
	})
	if len(types) == 0 {
		types = append(types, nil)
	}
	return slices.DeleteFunc(types, func(valueType *tdscan.Record) bool { return !staysInRegisters(convention, valueType) })
}

var stackActions = []string{"CCCustom", "CCAssignToStack", "CCAssignToStackWithShadow", "CCAssignToRegAndStack"}

// staysInRegisters follows every action that a value may reach, with every type that it may have by then.
func staysInRegisters(convention, valueType *tdscan.Record) bool {
	types, inRegisters, elsewhere := []*tdscan.Record{valueType}, false, false
	whole := EachAction(convention, func(action *tdscan.Record) bool {
		if elsewhere = elsewhere || slices.ContainsFunc(stackActions, action.IsA); elsewhere {
			return false
		}
		if named, state := action.Defs("VTs"); state == tdscan.Present {
			return slices.ContainsFunc(types, func(t *tdscan.Record) bool { return slices.Contains(named, t) })
		}
		if converted, _ := action.Def("DestTy"); converted != nil {
			types = append(types, converted)
		}
		inRegisters = inRegisters || action.Field("RegList").State() == tdscan.Present
		return true
	})
	return whole && inRegisters && !elsewhere
}

// PlainRegisters returns the registers that a convention assigns under no condition but the type.
func PlainRegisters(convention *tdscan.Record) []*tdscan.Record {
	var all []*tdscan.Record
	EachAction(convention, func(action *tdscan.Record) bool {
		registers, _ := action.Defs("RegList")
		all = append(all, registers...)
		condition, _ := action.Text("Predicate")
		asksOriginalType := strings.Contains(condition, "OrigTy") || strings.Contains(condition, "WasOriginal")
		return action.IsA("CCIfType") || asksOriginalType || !action.IsA("CCPredicateAction")
	})
	return all
}

// maxActions ends conventions that delegate to each other.
const maxActions = 10_000

// nested returns the actions directly inside a convention or an action. It reports false if they are not known.
func nested(action *tdscan.Record) ([]*tdscan.Record, bool) {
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

// EachAction visits the actions of a convention in order, and enters those that visit accepts.
// It reports false if some are not known.
func EachAction(convention *tdscan.Record, visit func(*tdscan.Record) bool) bool {
	left := maxActions
	var enter func(action *tdscan.Record) bool
	enter = func(action *tdscan.Record) bool {
		if left--; left < 0 || !visit(action) {
			return left >= 0
		}
		inner, ok := nested(action)
		return ok && !slices.ContainsFunc(inner, func(next *tdscan.Record) bool { return !enter(next) })
	}
	return enter(convention)
}

// UsualCalleeSaved returns the CalleeSavedRegs that getCalleeSavedRegs ends by returning, or nil.
func (m *ISA) UsualCalleeSaved() *tdscan.Record {
	c := code.Of(m.Backend)
	hooks := c.Definitions("getCalleeSavedRegs")
	if len(hooks) != 1 {
		return nil
	}
	returns := c.Enter(hooks[0]).Returns()
	if len(returns) == 0 {
		return nil
	}
	last := returns[len(returns)-1]
	name, ok := strings.CutSuffix(last.Ident(), "_SaveList")
	if saved := m.Record(name); ok && last.Kind == cppscan.Name && len(last.Guards()) == 0 && saved.IsA("CalleeSavedRegs") {
		return saved
	}
	return nil
}
