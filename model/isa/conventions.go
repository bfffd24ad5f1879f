package isa

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/code"
	"backendlint/tdscan"
)

// PlacesArguments reports whether the C++ passes a convention by name to place arguments.
func (m *ISA) PlacesArguments(convention *tdscan.Record) bool {
	return m.isPassedTo(convention, "AnalyzeFormalArguments", "AnalyzeCallOperands")
}

// PlacesResults is PlacesArguments for what a function returns.
func (m *ISA) PlacesResults(convention *tdscan.Record) bool {
	return m.isPassedTo(convention, "AnalyzeReturn")
}

// isPassedTo parses only the functions that name both.
func (m *ISA) isPassedTo(convention *tdscan.Record, analyzers ...string) bool {
	for _, caller := range code.Of(m.Backend).FunctionsUsing(convention.Name()) {
		if code.Says(caller.Decl, analyzers...) && slices.Contains(m.argumentsIn(caller, 1, analyzers...), convention.Name()) {
			return true
		}
	}
	return false
}

// argumentsIn returns the names that a function may pass to some others, at a position.
func (m *ISA) argumentsIn(caller *cppscan.Function, position int, callees ...string) []string {
	var names []string
	for call := range code.Of(m.Backend).Trace(caller, func(*cppscan.Function) bool { return false }).Calls(callees...) {
		for _, value := range call.Arg(position).Values() {
			if value.Kind == cppscan.Name && !slices.Contains(names, value.Ident()) {
				names = append(names, value.Ident())
			}
		}
	}
	return names
}

// Placement is where a convention may put a value of one type.
type Placement struct {
	Type *tdscan.Record
	// Registers are those that it takes under no condition but its type.
	Registers []*tdscan.Record
	// InRegisters says that it may go in a register, and Elsewhere on the stack or by custom code.
	InRegisters, Elsewhere bool
}

// TypeName names the type for a message. A convention that names no type has one placement, for all.
func (p Placement) TypeName() string {
	if p.Type == nil {
		return "its"
	}
	return Label(p.Type)
}

// Placements returns the placement of each type that a convention names.
func Placements(convention *tdscan.Record) []Placement {
	var types []*tdscan.Record
	eachAction(convention, 0, func(action *tdscan.Record) {
		named, _ := action.Defs("VTs")
		for _, valueType := range named {
			if !slices.Contains(types, valueType) {
				types = append(types, valueType)
			}
		}
	})
	if len(types) == 0 {
		types = append(types, nil)
	}
	placements := make([]Placement, len(types))
	for i, valueType := range types {
		run := placer{Placement{Type: valueType}, []*tdscan.Record{valueType}}
		run.place(convention, true, 0)
		placements[i] = run.Placement
	}
	return placements
}

// maxDelegation ends conventions that delegate to each other.
const maxDelegation = 16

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

func eachAction(action *tdscan.Record, depth int, visit func(*tdscan.Record)) {
	visit(action)
	if inner, ok := nested(action); ok && depth < maxDelegation {
		for _, next := range inner {
			eachAction(next, depth+1, visit)
		}
	}
}

// placer follows every action that a value may reach, with every type that it may have by then.
type placer struct {
	Placement
	types []*tdscan.Record
}

func (p *placer) place(action *tdscan.Record, certain bool, depth int) {
	inner, ok := nested(action)
	switch registers, _ := action.Defs("RegList"); {
	case !ok || depth > maxDelegation || action.IsA("CCCustom") || action.IsA("CCAssignToStack") || action.IsA("CCAssignToStackWithShadow") || action.IsA("CCAssignToRegAndStack"):
		p.Elsewhere = true
		return
	case action.IsA("CCIfType"):
		named, state := action.Defs("VTs")
		if state == tdscan.Present && !slices.ContainsFunc(p.types, func(t *tdscan.Record) bool { return slices.Contains(named, t) }) {
			return
		}
	case action.IsA("CCPredicateAction"):
		certain = false
	case len(registers) > 0:
		if p.InRegisters = true; certain {
			p.Registers = append(p.Registers, registers...)
		}
	default:
		if converted, _ := action.Def("DestTy"); converted != nil {
			p.types = append(p.types, converted)
		}
	}
	for _, next := range inner {
		p.place(next, certain, depth+1)
	}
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
