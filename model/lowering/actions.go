package lowering

import (
	"cmp"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
)

// Action is what the legalizer does with an operation.
type Action string

// The actions that rules tell apart. Promote and LibCall also occur.
const (
	Legal     Action = "Legal"
	Expand    Action = "Expand"
	Custom    Action = "Custom"
	AnyAction Action = "" // one that is computed
)

// Setting is one operation and one type of a call such as setOperationAction.
type Setting struct {
	Op     string // without "ISD::"; "" when it is computed
	Type   Type
	Action Action
	// Sure says that the call always runs, with this very operation, type and action.
	Sure bool
	// Direct tells setOperationAction from the calls for extending loads, condition codes and the like.
	Direct bool
	At     source.Span // the operation's name

	order int
}

// Actions is what a constructor says of operations and types.
type Actions struct {
	// Incomplete is an unknown when settings may be missing. Those that are here still hold.
	Incomplete error

	byOp      map[string][]Setting
	ops       []string
	registers []Setting // only Type and Sure
	count     int
	stack     []code.Expr // the arguments of setStackPointerRegisterToSaveRestore
}

func newActions() *Actions { return &Actions{byOp: map[string][]Setting{}} }

// Ops returns the operations that are named, in the order of their first setting.
func (a *Actions) Ops() []string { return a.ops }

// Settings returns every setting that names op, overridden ones too.
func (a *Actions) Settings(op string) []Setting { return a.byOp[op] }

// Standing returns the settings of op that no later one surely overrides.
func (a *Actions) Standing(op string) []Setting {
	var standing []Setting
	settings := a.byOp[op]
	for i, setting := range settings {
		if !setting.Direct || !slices.ContainsFunc(settings[i+1:], func(later Setting) bool {
			return later.Direct && later.Sure && later.Type.covers(setting.Type)
		}) {
			standing = append(standing, setting)
		}
	}
	return standing
}

// Final returns the setting that decides op for a type, which is the zero Setting if there is
// none. It returns false if the action depends on the subtarget, or on something computed.
func (a *Actions) Final(op string, t Type) (Setting, bool) {
	settings := slices.Concat(a.byOp[op], a.byOp[""])
	slices.SortStableFunc(settings, func(x, y Setting) int { return x.order - y.order })
	var final Setting
	known := true
	for _, setting := range settings {
		switch applies := setting.Type.covers(t); {
		case !setting.Direct || !setting.Type.mayCover(t):
		case applies && setting.Sure:
			final, known = setting, true
		case setting.Action != cmp.Or(final.Action, Legal):
			known = false
		}
	}
	return final, known
}

// MayBeCustom reports whether op is Custom for any type, on any subtarget.
func (a *Actions) MayBeCustom(op string) bool {
	return slices.ContainsFunc(slices.Concat(a.Standing(op), a.byOp[""]), func(s Setting) bool {
		return s.Action == Custom || s.Action == AnyAction
	})
}

// HasRegisters reports whether a type has a register class on every subtarget.
func (a *Actions) HasRegisters(t Type) bool {
	return slices.ContainsFunc(a.registers, func(s Setting) bool { return s.Sure && s.Type == t })
}

// LacksRegisters reports whether a type has a register class on no subtarget, while another has.
func (a *Actions) LacksRegisters(t Type) bool {
	return len(a.registers) > 0 && !slices.ContainsFunc(a.registers, func(s Setting) bool { return s.Type.isComputed() || s.Type.covers(t) })
}

// Word returns the widest integer type that has a register class on every subtarget, or "".
// A type that the subtarget chooses counts if it is the first to get one.
func (a *Actions) Word() Type {
	if len(a.registers) > 0 && a.registers[0].Sure && a.registers[0].Type.isChosen() {
		return a.registers[0].Type
	}
	var word Type
	for _, s := range a.registers {
		if s.Sure && s.Type.Bits() > max(word.Bits(), 1) {
			word = s.Type
		}
	}
	return word
}

// Integers returns the integer types, i1 aside, that have a register class on some subtarget.
func (a *Actions) Integers() []Type {
	var types []Type
	for _, s := range a.registers {
		if s.Type.Bits() > 1 && !slices.Contains(types, s.Type) {
			types = append(types, s.Type)
		}
	}
	return types
}

func (l *Lowering) readActions() *Actions {
	actions := newActions()
	entered := map[*cppscan.Decl]bool{}
	read := func(function *cppscan.Function, sure bool) {
		entered[function.Decl] = true
		trace := l.code.Trace(function, func(callee *cppscan.Function) bool {
			entered[callee.Decl] = true
			return !callee.Const // a const method sets no action
		})
		actions.read(trace, sure)
		actions.Incomplete = cmp.Or(actions.Incomplete, trace.Incomplete)
	}
	constructors := l.code.Constructors(l.Class.Name)
	for _, constructor := range constructors {
		read(constructor, len(constructors) == 1)
	}
	if len(constructors) == 0 && l.code.Member(l.Class.Name, l.Class.Name) != nil {
		actions.Incomplete = l.code.Unclear(l.Class.NameSpan, "the constructor of "+l.Class.Name+" is not defined")
	}
	// The subtarget, or an object that the trace cannot follow, may call a method that sets more.
	lineage := l.code.Lineage(l.Class.Name)
	for file, use := range l.code.Uses("setOperationAction") {
		switch decl := file.DeclAt(use); {
		case file.Damage != nil:
			actions.Incomplete = l.code.Unclear(file.Damage.Span, file.Damage.What)
		case file.MacroAt(use) != nil || entered[decl] || decl != nil && decl.Kind == cppscan.UsingDecl:
		case decl == nil || decl.Function() == nil:
			actions.Incomplete = l.code.Unclear(use, "it is not clear when this action is set")
		case slices.Contains(lineage, decl.Owner()) || !slices.Contains(l.code.Lineage(decl.Owner()), "TargetLowering"):
			read(decl.Function(), false)
		}
	}
	return actions
}

// indirectSetters lists the operations that each of the other setters may hand to LowerOperation.
var indirectSetters = map[string][]string{
	"setLoadExtAction":    {"LOAD"},
	"setTruncStoreAction": {"STORE"},
	"setCondCodeAction":   {"SETCC", "SELECT_CC", "BR_CC", "STRICT_FSETCC", "STRICT_FSETCCS", "SETCCCARRY", "VP_SETCC"},
	"setPartialReduceMLAAction": {
		"PARTIAL_REDUCE_SMLA", "PARTIAL_REDUCE_UMLA", "PARTIAL_REDUCE_SUMLA", "PARTIAL_REDUCE_FMLA",
	},
}

func (a *Actions) read(trace *code.Trace, sure bool) {
	paths := pathReader{}
	for _, call := range trace.Steps {
		if call.Kind != cppscan.Call {
			continue
		}
		switch name := call.Ident(); name {
		case "setOperationAction":
			a.set(call, actionsOf(call.Arg(2)), sure && paths.alwaysRuns(call))
		case "setOperationPromotedToType":
			a.set(call, []Action{"Promote"}, sure && paths.alwaysRuns(call))
		case "addRegisterClass":
			types, each := typesOf(call.Arg(0))
			for _, t := range types {
				a.registers = append(a.registers, Setting{Type: t, Sure: sure && each && paths.alwaysRuns(call)})
			}
		case "setStackPointerRegisterToSaveRestore":
			a.stack = append(a.stack, call.Arg(0))
		default:
			for _, op := range indirectSetters[name] {
				for _, action := range actionsOf(call.Arg(len(call.Args()) - 1)) {
					if action == Custom || action == AnyAction {
						a.add(Setting{Op: op, Type: AnyType, Action: action, At: call.Child(0).Span})
					}
				}
			}
		}
	}
}

func (a *Actions) set(call code.Expr, actions []Action, sure bool) {
	ops, eachOp := valuesOf(call.Arg(0))
	types, eachType := typesOf(call.Arg(1))
	if isForVectors(call) {
		types = []Type{vectors}
	}
	for _, op := range ops {
		name := opName(op)
		for _, t := range types {
			for _, action := range actions {
				a.add(Setting{
					Op: name, Type: t, Action: action, Direct: true, At: op.Span,
					Sure: sure && eachOp && eachType && name != "" && len(actions) == 1 && action != AnyAction,
				})
			}
		}
	}
}

func (a *Actions) add(setting Setting) {
	if a.byOp[setting.Op] == nil && setting.Op != "" {
		a.ops = append(a.ops, setting.Op)
	}
	a.count++
	setting.order = a.count
	a.byOp[setting.Op] = append(a.byOp[setting.Op], setting)
}
