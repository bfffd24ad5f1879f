package lowering

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Action is what the legalizer does with an operation.
type Action string

// The actions.
const (
	Legal   Action = "Legal"
	Promote Action = "Promote"
	Expand  Action = "Expand"
	LibCall Action = "LibCall"
	Custom  Action = "Custom"
)

var allActions = []Action{Legal, Promote, Expand, LibCall, Custom}

// Table is one of TargetLowering's tables of actions.
type Table uint8

// The tables.
const (
	Operations Table = iota
	Loads            // extending ones: Op is EXTLOAD, SEXTLOAD or ZEXTLOAD
	Stores           // truncating ones: Op is empty
	CondCodes        // Op is the condition code
	Registers        // a type with a register class is Legal here: Op is empty
)

// Key is one cell of a table.
type Key struct {
	Table      Table
	Op         string // without "ISD::"
	Type, From Type
}

// Call returns the statement that gives the cell an action.
func (k Key) Call(action Action) string {
	switch k.Table {
	case Loads:
		return fmt.Sprintf("setLoadExtAction(ISD::%s, MVT::%s, MVT::%s, %s);", k.Op, k.Type, k.From, action)
	case Stores:
		return fmt.Sprintf("setTruncStoreAction(MVT::%s, MVT::%s, %s);", k.Type, k.From, action)
	case CondCodes:
		return fmt.Sprintf("setCondCodeAction(ISD::%s, MVT::%s, %s);", k.Op, k.Type, action)
	default:
		return fmt.Sprintf("setOperationAction(ISD::%s, MVT::%s, %s);", k.Op, k.Type, action)
	}
}

// The Op of a setting that names no one operation.
const (
	AnyOp   = "?" // one that is computed
	EveryOp = "*" // each, in a loop that counts them
)

// Setting is one operation and one type of a call such as setOperationAction.
type Setting struct {
	Key
	Action Action
	// IsSure says that the call always runs, with this very operation, type and action.
	IsSure bool
	// IsComputed says that the action is not known, and this is only one that it may be.
	IsComputed bool
	At         source.Span // the operation's name; invalid for a default of LLVM's

	order int
}

// Actions is what a constructor says of operations and types.
type Actions struct {
	// All is in the order of the calls.
	All []*Setting
	// Incomplete is an unknown when settings may be missing. Those that are here still hold.
	Incomplete error

	byKey      map[Key][]*Setting
	hasVague   bool // some setting has an operation or a type that is not one name
	promotions map[Key]Type
	calls      map[string][]*flow.Step // of recordedCalls and addRegisterClass
	registers  map[Type]flow.Answer
	// setsScalars holds each statement around a setter, and whether any setter in it may concern a scalar type.
	// It is nil in the Actions of one CPU, which leave vectors out.
	setsScalars map[*cppscan.Node]bool
}

// setters gives the table of each call that sets actions.
var setters = map[string]Table{
	"setOperationAction": Operations, "setOperationPromotedToType": Operations, "setLoadExtAction": Loads, "setTruncStoreAction": Stores,
	"setCondCodeAction": CondCodes, "addRegisterClass": Registers,
}

var recordedCalls = []string{
	"AddPromotedToType", "setMaxAtomicSizeInBitsSupported", "setMinimumJumpTableEntries", "setTargetDAGCombine", "setLibcallName",
	"setLibcallImpl", "setPartialReduceMLAAction",
}

func isSetter(name string) bool {
	_, ok := setters[name]
	return ok || slices.Contains(recordedCalls, name)
}

// Calls returns the constructor's calls of one of TargetLowering's other setters, such as setTargetDAGCombine.
func (a *Actions) Calls(name string) []*flow.Step { return a.calls[name] }

// Deciding returns the settings that may decide a cell, the last first. It reports whether one of them is sure to.
func (a *Actions) Deciding(key Key) (settings []*Setting, isDecided bool) {
	candidates := a.byKey[key]
	if a.hasVague {
		candidates = slices.Clone(candidates)
		for _, op := range []string{key.Op, AnyOp, EveryOp} {
			for _, types := range [][2]Type{{key.Type, key.From}, {AnyType, key.From}, {key.Type, AnyType}, {AnyType, AnyType}} {
				// A loop over every operation is for one of the value types, which Other is not.
				if vague := (Key{key.Table, op, types[0], types[1]}); vague != key && (op != EveryOp || types[0] != AnyType || key.Type != Other) {
					candidates = append(candidates, a.byKey[vague]...)
				}
			}
		}
		slices.SortStableFunc(candidates, func(x, y *Setting) int { return x.order - y.order })
	}
	for _, setting := range slices.Backward(candidates) {
		if settings = append(settings, setting); setting.IsSure {
			return settings, true
		}
	}
	return settings, false
}

// Stands reports whether no later setting surely overrides this one.
func (a *Actions) Stands(setting *Setting) bool {
	deciding, _ := a.Deciding(setting.Key)
	return slices.Contains(deciding, setting)
}

// HasRegisters reports whether a type has a register class.
func (a *Actions) HasRegisters(t Type) flow.Answer {
	return max(a.registers[t], a.registers[AnyType])
}

// Word returns the widest integer type, up to i64, that is sure to have a register class, or "".
func (a *Actions) Word() Type {
	for _, integer := range slices.Backward(Integers[1:5]) {
		if a.HasRegisters(integer) == flow.Yes {
			return integer
		}
	}
	return ""
}

func newActions() *Actions {
	return &Actions{
		byKey: map[Key][]*Setting{}, promotions: map[Key]Type{}, calls: map[string][]*flow.Step{},
		registers: map[Type]flow.Answer{},
	}
}

// readActions runs the constructor. With no subtarget given, it takes every branch. It passes over the idle statements.
func (l *Lowering) readActions(subtarget flow.Given, pointer Type, idle map[*cppscan.Node]bool) *Actions {
	p, actions := l.program, newActions()
	if subtarget == nil {
		actions.setsScalars = map[*cppscan.Node]bool{}
	}
	calls := settersOf(l.Backend)
	options := flow.Options{
		This:  l.Class,
		Enter: func(f *cppscan.Function) bool { return calls.leading[f.Decl] || flow.Small(f) },
		Skip:  func(statement *cppscan.Node) bool { return idle[statement] },
	}
	constructors := l.Class.Methods(l.Class.Name)
	if len(constructors) == 0 && len(l.Class.Constructors()) > 0 {
		actions.Incomplete = p.Unclear(l.Class.Span(), "the constructor of "+l.Class.Name+" is not defined")
	}
	var traces []*flow.Trace
	run := func(function *cppscan.Function, isSure bool) {
		options.Given = firstOf(actions.recorder(isSure), givenTypes(pointer), subtarget)
		trace := flow.Walk(p, function, options)
		traces, actions.Incomplete = append(traces, trace), cmp.Or(actions.Incomplete, trace.Incomplete)
	}
	for _, constructor := range constructors {
		run(constructor, len(constructors) == 1)
	}
	for _, function := range l.otherSetters() {
		if !slices.ContainsFunc(traces, func(trace *flow.Trace) bool { return trace.Entered(function) }) {
			run(function, len(constructors) == 0 && function.Result == "")
		}
	}
	actions.Incomplete = cmp.Or(actions.Incomplete, calls.hidden)
	return actions
}

// findOtherSetters returns the functions that set actions and that no constructor leads to. The subtarget may call them.
func (l *Lowering) findOtherSetters() []*cppscan.Function {
	var constructors []*cppscan.Decl
	for _, constructor := range l.Class.Methods(l.Class.Name) {
		constructors = append(constructors, constructor.Decl)
	}
	graph := flow.GraphOf(l.Backend)
	reached := graph.From(constructors...)
	var functions []*cppscan.Function
	for _, decl := range settersOf(l.Backend).callers {
		class := l.program.ClassOf(decl)
		isSiblings := class.DerivesFrom("TargetLowering") && !l.Class.Inherits(class)
		if function := decl.Function(); function != nil && !isSiblings && !reached[decl] && (graph.IsLive(decl) || len(constructors) == 0) {
			functions = append(functions, function)
		}
	}
	return functions
}

// recorder takes the calls of setters as the walk meets them, so that it can answer isTypeLegal.
func (a *Actions) recorder(isSure bool) flow.Given {
	return func(s *flow.Step) (flow.Values, bool) {
		if s.Node.Kind != cppscan.Call {
			return nil, false
		}
		name := s.Node.Ident()
		if name == "isTypeLegal" && s.Calls(name) {
			t := typeOf(s.Arg(0).One())
			return flow.Bool(a.HasRegisters(t) == flow.Yes), a.HasRegisters(t) != flow.Maybe && (t.IsScalar() || t == Other)
		}
		if !isSetter(name) || !s.Calls(name) {
			return nil, false
		}
		before := len(a.All)
		a.record(s, name, isSure && s.When.IsSure() && !isUndecided(s))
		if a.setsScalars != nil {
			_, setsAction := setters[name]
			a.noteStatements(s, !setsAction && (name != "AddPromotedToType" || !typeOf(s.Arg(1).One()).IsVector()) ||
				slices.ContainsFunc(a.All[before:], func(setting *Setting) bool { return !setting.Type.IsVector() }))
		}
		return noValue, true
	}
}

var noValue = flow.Values{{}}

func (a *Actions) noteStatements(s *flow.Step, isScalar bool) {
	for ; s != nil; s = s.Frame.Call {
		for node := s.Node; node.Parent != nil && node.Kind != cppscan.Lambda; node = node.Parent {
			if node.Parent.Kind == cppscan.Block && (isScalar || !a.setsScalars[node]) {
				a.setsScalars[node] = isScalar
			}
		}
	}
}

// idleStatements returns those that only set actions for vectors, and decide nothing else.
func (a *Actions) idleStatements() map[*cppscan.Node]bool {
	idle := map[*cppscan.Node]bool{}
	for statement, isScalar := range a.setsScalars {
		if !isScalar && statement.Kind != cppscan.Var && !affectsWhatFollows(statement) {
			idle[statement] = true
		}
	}
	return idle
}

// affectsWhatFollows reports whether a statement may jump out, or change a variable that is not its own.
func affectsWhatFollows(statement *cppscan.Node) bool {
	isInside := func(n *cppscan.Node) bool { return n != nil && statement.Span.Contains(n.Span) }
	for node := range statement.All() {
		switch {
		case node.Kind == cppscan.Return && !isInside(node.Enclosing(cppscan.Lambda)),
			node.Kind == cppscan.Jump && !isInside(node.EnclosingLoop()),
			node.Kind == cppscan.Assign && node.Child(0).Local != nil && !isInside(node.Child(0).Local):
			return true
		}
	}
	return false
}

// isUndecided reports whether a call stands under an #if that its function does not.
func isUndecided(s *flow.Step) bool {
	for ; s != nil; s = s.Frame.Call {
		if f := s.Frame.Function; f != nil && f.File.IsConditional(s.Node.Span) && !f.File.IsConditional(f.Span) {
			return true
		}
	}
	return false
}

// element is one value of an argument that may be a list, and whether it is sure to be passed.
type element struct {
	*flow.Value
	isSure bool
}

func elementsOf(values flow.Values) []element {
	var elements []element
	for _, v := range values {
		if v.Kind != flow.List {
			elements = append(elements, element{v, len(values) == 1})
		}
		for _, inner := range v.Elements {
			for _, e := range elementsOf(inner) {
				elements = append(elements, element{e.Value, e.isSure && len(values) == 1})
			}
		}
	}
	return elements
}

func (a *Actions) record(s *flow.Step, name string, isSure bool) {
	table, setsAction := setters[name]
	if name == "AddPromotedToType" || name == "setOperationPromotedToType" {
		for _, op := range s.Arg(0).Flat() {
			a.promotions[Key{Op: op.Text, Type: typeOf(s.Arg(1).One())}] = typeOf(s.Arg(2).One())
		}
	}
	if !setsAction || table == Registers {
		a.calls[name] = append(a.calls[name], s)
	}
	if !setsAction {
		return
	}
	none := []element{{&flow.Value{Kind: flow.Symbol, Node: s.Node.Child(0)}, true}}
	ops, types, from, actions := none, elementsOf(s.Arg(0)), none, s.Arg(len(s.Args)-1)
	switch table {
	case Registers:
		actions = flow.Named("", string(Legal))
	case Stores:
		from = elementsOf(s.Arg(1))
	case Loads:
		ops, types, from = types, elementsOf(s.Arg(1)), elementsOf(s.Arg(2))
	default:
		ops, types = types, elementsOf(s.Arg(1))
	}
	if name == "setOperationPromotedToType" {
		actions = flow.Named("", string(Promote))
	}
	for _, op := range ops {
		for _, t := range types {
			if a.setsScalars == nil && typeOf(t.Value).IsVector() {
				continue
			}
			for _, memory := range from {
				key := Key{table, opOf(op.Value), typeOf(t.Value), typeOf(memory.Value)}
				if key.Op == AnyOp && slices.ContainsFunc(a.byKey[Key{table, EveryOp, key.Type, key.From}], func(first *Setting) bool {
					return first.At == s.Node.Span
				}) {
					continue // a later round of the loop
				}
				setting := Setting{Key: key, At: cmp.Or(op.Span(), s.Node.Span), IsSure: isSure && op.isSure && t.isSure && memory.isSure}
				if key.Op == EveryOp {
					setting.At = s.Node.Span
				}
				a.add(setting, actions)
			}
		}
	}
}

func opOf(v *flow.Value) string {
	switch {
	case v.Kind == flow.Symbol && v.Text != "DELETED_NODE":
		return v.Text
	case v.Kind == flow.Symbol || v.Kind == flow.Int && v.Int == 0:
		return EveryOp
	}
	return AnyOp
}

func (a *Actions) add(setting Setting, values flow.Values) {
	var actions []Action
	for _, v := range values {
		if !slices.Contains(allActions, Action(v.Text)) || v.Kind == flow.Opaque && v.Object != nil {
			actions, setting.IsComputed = allActions, true
			break
		}
		actions = append(actions, Action(v.Text))
	}
	isVague := setting.Op == AnyOp || setting.Type == AnyType || setting.From == AnyType
	setting.IsSure = setting.IsSure && len(actions) == 1 && !isVague && setting.Type != Vectors
	a.hasVague = a.hasVague || isVague || setting.Op == EveryOp
	if setting.Table == Registers {
		a.registers[setting.Type] = max(a.registers[setting.Type], flow.Maybe, flow.If(setting.IsSure))
	}
	for _, action := range actions {
		added := setting
		added.Action, added.order = action, len(a.All)
		a.All, a.byKey[setting.Key] = append(a.All, &added), append(a.byKey[setting.Key], &added)
	}
}

// setterCalls is where a backend sets actions.
type setterCalls struct {
	callers []*cppscan.Decl
	leading map[*cppscan.Decl]bool
	hidden  error
}

func findSetters(p *cxx.Program, graph *flow.Graph) *setterCalls {
	names := slices.Clone(recordedCalls)
	for name := range setters {
		names = append(names, name)
	}
	slices.Sort(names)
	calls := p.CallsOf(names...)
	found := &setterCalls{leading: graph.To(calls...)}
	for _, call := range calls {
		if _, setsAction := setters[call.Ident()]; setsAction && !slices.Contains(found.callers, call.Tree.Decl) {
			found.callers = append(found.callers, call.Tree.Decl)
			if damage := call.Tree.Decl.File.Damage; damage != nil {
				found.hidden = p.Unclear(damage.Span, damage.What)
			}
		}
	}
	return found
}
