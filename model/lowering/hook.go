package lowering

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Ending is what a hook does with a node.
type Ending uint8

// The endings.
const (
	Lowers   Ending = iota // or may
	Aborts                 // llvm_unreachable and its kin, a diagnostic, or LLVM's own version of the hook
	Declines               // returns nothing, so LLVM expands the node; for Select, leaves it to the patterns
	Keeps                  // returns the node, so it counts as Legal
)

// Outcome is what a hook does with one node.
type Outcome struct {
	Hook string
	Ends Ending
	// HasCase says that it treats this opcode otherwise than one that it has never heard of.
	HasCase bool
	At      source.Span // where it aborts or returns; invalid if the backend has no such hook
	Message string      // with which it aborts, as far as that is known
	// IsAssertion says that it aborts only in an llc that has assertions, and otherwise goes on.
	IsAssertion bool
	Creates     []Creation
	// Unknown is set when some of the code could not be followed. Then it Lowers.
	Unknown error

	steps     []*flow.Step
	isPartial bool            // some paths leave the node to the patterns, and some do not
	path      []*cppscan.Node // the calls and returns that it runs
}

// Calls yields the calls, by the hook and the functions that were followed, of a function with one of the names.
func (o *Outcome) Calls(names ...string) iter.Seq[*flow.Step] {
	return (&flow.Trace{Steps: o.steps}).Calls(names...)
}

// ChangesDAG reports whether the hook may replace or change some node on its way.
func (o *Outcome) ChangesDAG() bool {
	return slices.ContainsFunc(o.path, func(call *cppscan.Node) bool {
		name := call.Ident()
		return strings.HasPrefix(name, "Replace") || slices.Contains([]string{"MorphNodeTo", "UpdateNodeOperands", "SelectNodeTo"}, name)
	})
}

// Hook is a method that is given a node and tells opcodes apart, such as LowerOperation or Select.
type Hook struct {
	Name     string
	Function *cppscan.Function // nil if the backend does not define it

	backend  *model.Backend
	class    *cxx.Object
	rest     func() (*Outcome, *flow.Trace) // for an opcode that it has never heard of
	names    func() map[string]bool
	outcomes memo.Map[string, *Outcome]
}

func newHook(b *model.Backend, class *cxx.Object, name string) *Hook {
	h := &Hook{Name: name, backend: b, class: class}
	for _, function := range class.Methods(name) {
		if h.Function == nil && len(function.Params) > 0 && len(function.Params) <= 3 {
			h.Function = function
		}
	}
	h.names = sync.OnceValue(h.namesInDispatchers)
	h.rest = sync.OnceValues(func() (*Outcome, *flow.Trace) {
		return h.walk(Node{Op: "NO_SUCH_OPCODE", Operand: AnyOperand}, nil,
			func(call *flow.Step, _ *cppscan.Function) bool { return isGivenNode(call) })
	})
	return h
}

// Rest returns what the hook does with the opcodes that it has no case for.
func (h *Hook) Rest() *Outcome {
	rest, _ := h.rest()
	return rest
}

// Dispatch returns what the hook does with an opcode, of whatever type and on whatever CPU. It
// follows only the functions that pass opcodes on, so Creates is not whole.
func (h *Hook) Dispatch(op string) *Outcome {
	rest, dispatchers := h.rest()
	if dispatchers == nil {
		return rest
	}
	return h.outcomes.Value(op, func() *Outcome {
		if name := op[strings.LastIndexByte(op, ':')+1:]; !h.names()[name] {
			return rest
		}
		outcome, _ := h.walk(Node{Op: op, Operand: AnyOperand}, nil,
			func(_ *flow.Step, f *cppscan.Function) bool { return dispatchers.Entered(f) })
		outcome.HasCase = !slices.Equal(outcome.path, rest.path)
		return outcome
	})
}

// namesInDispatchers spares a walk for each of the opcodes that the hook never names.
func (h *Hook) namesInDispatchers() map[string]bool {
	names := map[string]bool{}
	for _, function := range h.Dispatchers() {
		for name := range cxx.Of(h.backend).Body(function).OfKind(cppscan.Name) {
			names[name.Ident()] = true
		}
	}
	return names
}

// Dispatchers returns the hook, and the functions that it passes on an opcode which it has no case for.
func (h *Hook) Dispatchers() []*cppscan.Function {
	_, trace := h.rest()
	if trace == nil {
		return nil
	}
	functions := []*cppscan.Function{h.Function}
	for _, step := range trace.Steps {
		if f := step.Frame.Function; f != nil && !slices.Contains(functions, f) {
			functions = append(functions, f)
		}
	}
	return functions
}

// Run is Dispatch for one node on one subtarget. It follows each call that is sure to be made,
// and those of the functions for which also holds, which may be nil.
func (h *Hook) Run(n Node, subtarget flow.Given, also func(*cppscan.Function) bool) *Outcome {
	rest, dispatchers := h.rest()
	if dispatchers == nil || !h.Dispatch(n.Op).HasCase && (rest.Ends == Aborts || rest.Ends == Declines) {
		return rest
	}
	outcome, _ := h.walk(n, subtarget, func(call *flow.Step, f *cppscan.Function) bool {
		return call.When.IsSure() || flow.Small(f) || also != nil && also(f)
	})
	outcome.HasCase = h.Dispatch(n.Op).HasCase
	return outcome
}

// Passes reports whether the hook is sure to leave a node as it is, when its operands are in registers.
func (h *Hook) Passes(n Node, subtarget flow.Given) bool {
	outcome, _ := h.walk(n, subtarget, func(call *flow.Step, f *cppscan.Function) bool { return isGivenOperand(call) || flow.Small(f) })
	return outcome.Ends == Declines && outcome.Unknown == nil && !outcome.ChangesDAG()
}

func (h *Hook) walk(n Node, subtarget flow.Given, enter func(*flow.Step, *cppscan.Function) bool) (*Outcome, *flow.Trace) {
	outcome := &Outcome{Hook: h.Name}
	if h.Function == nil {
		lacks, err := Lacks(h.backend, h.class, h.Name)
		if outcome.Unknown = err; lacks {
			outcome.Ends = map[bool]Ending{true: Declines, false: Aborts}[h.Name == "PerformDAGCombine"]
		}
		return outcome, nil
	}
	var stopped *flow.Step
	node := &nodeAnswers{Node: n}
	options := flow.Options{
		This: h.class, Args: []flow.Values{theNode}, Given: firstOf(node.given, subtarget, givenTypes("")),
		EnterAt: enter,
		Stop: func(s *flow.Step) bool {
			if s.Node.Ident() == "SelectCode" && isNode(s.Arg(0)) ||
				s.Calls(h.Name) && len(s.Frame.Program.Targets(s.Node, nil)) == 0 && h.Name != "PerformDAGCombine" {
				stopped = s
				return true
			}
			return false
		},
	}
	if h.Name == "ReplaceNodeResults" {
		options.Args = append(options.Args, theResults)
	}
	trace := flow.Walk(cxx.Of(h.backend), h.Function, options)
	outcome.read(trace)
	for i, creation := range outcome.Creates {
		if n.Op == "GlobalTLSAddress" && creation.Operand == "TargetGlobalAddress" {
			outcome.Creates[i].Operand = "TargetGlobalTLSAddress"
		}
	}
	switch {
	case outcome.Unknown != nil || outcome.Ends == Aborts && stopped == nil:
	case stopped != nil && !trace.Returns:
		outcome.Ends, outcome.At = map[bool]Ending{true: Declines, false: Aborts}[h.Name == "Select"], stopped.Node.Span
	case h.Name == "Select":
		outcome.Ends, outcome.isPartial = Lowers, stopped != nil
	case h.Function.Result == "void":
		outcome.Ends = map[bool]Ending{true: Lowers, false: Declines}[node.hasResults || slices.ContainsFunc(trace.Steps, keepsResults)]
	default:
		outcome.readResult(trace, h.Function)
	}
	return outcome, trace
}

func keepsResults(s *flow.Step) bool {
	return !s.Entered && s.Node.Kind == cppscan.Call &&
		slices.ContainsFunc(s.Args, func(arg flow.Values) bool { return arg.One().Same(theResults[0]) })
}

// read takes from a trace what holds for any hook.
func (o *Outcome) read(trace *flow.Trace) {
	o.Unknown, o.Creates, o.steps = trace.Incomplete, CreationsIn(trace), trace.Steps
	refusal := trace.Abort()
	for _, step := range trace.Steps {
		if step.Node.Kind == cppscan.Return && step.Frame.Call == nil {
			o.At = step.Node.Span
		}
		if step.Node.Kind == cppscan.Call || step.Node.Kind == cppscan.Return {
			o.path = append(o.path, step.Node)
		}
		if refusal == nil && o.Unknown == nil && step.Calls("diagnose", "emitError") && step.When.IsSure() {
			refusal = step
		}
	}
	if refusal != nil {
		o.Ends, o.At, o.Message = Aborts, refusal.Node.Child(0).Span, messageIn(refusal.Args, 3)
		o.IsAssertion = refusal.Node.Ident() == "assert" && !flow.Aborts(refusal.Frame.Program, refusal.Node)
	}
}

// messageIn returns the first text among some values, or among what they are made of.
func messageIn(args []flow.Values, depth int) string {
	for _, arg := range args {
		for _, v := range arg {
			if v.Kind == flow.String && !strings.HasPrefix(v.Text, marker) && v.Text != "" {
				return v.Text
			}
			if v.From != nil && depth > 0 {
				if message := messageIn(v.From.Args, depth-1); message != "" {
					return message
				}
			}
		}
	}
	return ""
}

func (o *Outcome) readResult(trace *flow.Trace, function *cppscan.Function) {
	isEmpty := func(v *flow.Value) bool {
		return v.Kind == flow.List && len(v.Elements) == 0 ||
			v.From != nil && len(v.From.Args) == 0 && (v.From.Node.Kind == cppscan.Call && v.From.Node.Ident() == "SDValue" ||
				v.From.Node.Kind == cppscan.Var && v.From.Node.Type.Base() == "SDValue")
	}
	switch {
	case !o.At.Valid(): // it runs off its end
		o.Ends, o.At = Aborts, function.NameSpan
	case len(trace.Result) > 0 && !slices.ContainsFunc(trace.Result, func(v *flow.Value) bool { return !isEmpty(v) }):
		o.Ends = Declines
	case isNode(trace.Result):
		o.Ends = Keeps
	}
}
