package flow

import (
	"math"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
)

func (w *walker) outermost(decl *cppscan.Decl) *Frame {
	frame := &Frame{Program: w.program, Function: decl.Function(), This: w.this, class: w.This}
	if frame.class == nil && len(w.program.SubclassesOf(w.program.ClassOf(decl))) == 0 {
		frame.class = w.program.ClassOf(decl)
	}
	return frame
}

func (w *walker) run(function *cppscan.Function) *Trace {
	w.Result = w.enter(w.outermost(function.Decl), w.Args, nil)
	w.Returns, w.Trace.fields = w.live, w.state.fields
	return w.Trace
}

func (w *walker) call(e *cppscan.Node) Values {
	step, callee := w.step(e), e.Child(0)
	if e.Kind == cppscan.Call && callee.Text == "assert" && callee.Kind == cppscan.Name {
		w.assert(step)
		return nil
	}
	var callees Values
	switch {
	case e.Kind == cppscan.New || e.Is(cppscan.Initializer):
	case callee.Kind == cppscan.Member:
		step.Receiver = w.eval(callee.Child(0))
	case callee.Kind != cppscan.Name || callee.Local != nil && callee.Local.Kind != cppscan.LocalType:
		callees = w.eval(callee)
	case w.program.ReceiverOfCall(e) != nil:
		step.Receiver = w.frame.This
	}
	step.Args = w.evalEach(e.Args())
	if step.When = w.when; !w.live {
		return nil
	}
	w.Steps = append(w.Steps, step)
	step.Result = w.resolve(step, callees)
	return step.Result
}

func (w *walker) resolve(step *Step, callees Values) Values {
	e := step.Node
	if w.Stop != nil && w.Stop(step) {
		w.live = false
		return nil
	}
	if w.Given != nil {
		if values, ok := w.Given(step); ok {
			return values
		}
	}
	if t := w.program.Constructs(e); t != nil || e.Is(cppscan.Initializer) {
		return w.construct(step, t)
	}
	if values, ok := w.library(step); ok {
		return values
	}
	var frames []*Frame
	switch callee := callees.One(); {
	case callee.Kind == Lambda:
		if !w.frame.isRunning(callee.closure.Function, callee.Node) {
			frames = append(frames, w.lambdaFrame(step, callee))
		}
	case callee.Kind == Symbol:
		frames = w.frames(step, callee.Object.Definitions(), nil)
	case step.Receiver.One().Same(w.frame.This.One()):
		frames = w.frames(step, w.program.Targets(e, w.frame.class), w.frame.class)
	default:
		frames = w.frames(step, w.program.Targets(e, nil), nil)
	}
	if len(frames) > 0 {
		return w.enterOneOf(step, frames)
	}
	return w.passOver(step)
}

// frames returns none unless all the functions can be entered.
func (w *walker) frames(step *Step, functions []*cppscan.Function, class *cxx.Object) []*Frame {
	var frames []*Frame
	for _, function := range functions {
		if w.frame.isRunning(function, nil) || w.Enter != nil && !w.Enter(function) || w.EnterAt != nil && !w.EnterAt(step, function) {
			return nil
		}
		frames = append(frames, &Frame{Function: function, Call: step, This: step.Receiver, class: class})
	}
	return frames
}

func (w *walker) lambdaFrame(step *Step, lambda *Value) *Frame {
	closure := lambda.closure
	return &Frame{Function: closure.Function, Call: step, This: closure.This, class: closure.class, lambda: lambda.Node, closure: closure}
}

// enterOneOf runs each of the functions that a call may go to.
func (w *walker) enterOneOf(step *Step, frames []*Frame) Values {
	step.Entered = true
	start, before := w.mark(), w.save()
	var (
		after   state
		results Values
	)
	for i, frame := range frames {
		if w.path != nil && i < len(frames)-1 && !w.path.take() {
			continue
		}
		if w.resume(before); len(frames) > 1 {
			w.when = w.when.and(Condition{Node: step.Node})
		}
		if result := w.enter(frame, step.Args, step.Node.Args()); w.live {
			results, after = results.or(result), w.join(after, w.save(), step.Node)
		}
		if w.path != nil {
			break
		}
	}
	w.resume(after)
	w.leave(start)
	if len(results) == 0 {
		return w.resultOf(step, 0)
	}
	return results
}

// enter runs a function or a lambda. written holds the arguments, for those that are passed by reference.
func (w *walker) enter(frame *Frame, args []Values, written []*cppscan.Node) Values {
	caller, breaks, continues, start := w.frame, w.breaks, w.continues, w.mark()
	params, body := w.open(frame)
	if caller != nil {
		frame.depth, frame.base = caller.depth+1, max(len(w.slots), caller.height())
	}
	if frame.depth > maxCallDepth {
		w.giveUp(frame.Call.Node, "the calls nest too deeply to follow")
		return nil
	}
	if frame.Program, frame.locals = w.program, make([]local, 0, len(params)); frame.This == nil {
		frame.This = w.opaque(body)
	}
	w.frame, w.breaks, w.continues = frame, nil, nil
	frame.returns.height, frame.gotos.height = frame.base, math.MaxInt
	for i, param := range params {
		w.bind(param, w.argument(frame, i, param, args))
		if i < len(written) && passedByReference(param.Type, written[i]) != nil {
			frame.returns.height = frame.height()
		}
	}
	if frame.lambda == nil {
		w.evalEach(frame.Function.Initializers)
	}
	w.execute(body)
	if frame.gotos.count > 0 && !frame.labelled {
		w.giveUp(body, "a goto could not be followed")
	}
	w.pending -= frame.gotos.count
	w.dropSlots(frame.returns.height)
	w.land(&frame.returns, body)
	w.leave(start)

	var targets []*cppscan.Node
	var changed []Values
	for i, param := range params[:min(len(params), len(written))] {
		if target := passedByReference(param.Type, written[i]); target != nil && w.live {
			if values := w.load(w.slotOf(local{param, string(param.Text)})); values != nil && !slices.Equal(values, args[i]) {
				targets, changed = append(targets, target), append(changed, values)
			}
		}
	}
	frame.ended, w.frame, w.breaks, w.continues = true, caller, breaks, continues
	w.dropSlots(frame.base)
	for i, target := range targets {
		w.assign(target, changed[i])
	}
	if len(frame.result) == 1 {
		return Values{frame.result[0].under(nil)}
	}
	return frame.result
}

// open returns the parameters and the body of a frame's function or lambda.
func (w *walker) open(frame *Frame) (params []*cppscan.Node, body *cppscan.Node) {
	if params = frame.params(); frame.lambda != nil {
		return params, frame.lambda.Child(len(params))
	}
	parsed := w.program.Body(frame.Function)
	if w.entered[frame.Function] = true; parsed.Partial {
		w.giveUp(parsed.Node, "part of "+frame.Function.Name+" could not be read")
	}
	return params, parsed.Node
}

func (f *Frame) params() []*cppscan.Node {
	if f.lambda != nil {
		return f.lambda.Children[:len(f.lambda.Children)-1]
	}
	params := make([]*cppscan.Node, len(f.Function.Params))
	for i, param := range f.Function.Params {
		params[i] = param.Var
	}
	return params
}

func (w *walker) argument(frame *Frame, i int, param *cppscan.Node, args []Values) Values {
	switch {
	case i < len(args) && args[i] != nil && (frame.lambda != nil || !frame.Function.Variadic || i < len(frame.Function.Params)-1):
		return args[i]
	case frame.Call == nil || i < len(args):
	case len(param.Children) > 0:
		return w.eval(param.Child(0))
	case frame.lambda == nil:
		// The default may be on any declaration.
		for _, declared := range append(w.program.Callees(frame.Call.Node), w.program.Declares(frame.Function.Decl)) {
			if f := declared.Function(); f != nil && len(f.Params) == len(frame.Function.Params) && f.Params[i].HasDefault {
				return w.eval(f.Params[i].Default())
			}
		}
	}
	return Values{{Text: string(param.Text), Object: w.program.ObjectOf(param), Node: param, id: w.newID()}}
}

// construct makes an object, or initializes a base or a field.
func (w *walker) construct(step *Step, t *cxx.Type) Values {
	e := step.Node
	isField := e.Is(cppscan.Initializer) && w.program.ObjectOf(e.Child(0)).Var() != nil
	var made Values
	switch {
	case e.Is(cppscan.Initializer) && !isField:
		made = w.frame.This
	case len(step.Args) == 1 && (t == nil || t.IsScalar() || isWrapper(t) && !isSequence(t) || t.Is("ArrayRef") || step.Args[0].All(List)):
		made = w.convert(step.Args[0], t, e)
		if t.Is("Twine") && made.All(Int) {
			made = decimal(made)
		}
	case len(step.Args) == 0 && t.Is("std::string", "SmallString"):
		made = Values{{Kind: String, Node: e}}
	case len(step.Args) == 0 && isSequence(t) || e.Is(cppscan.Braced) && e.Kind == cppscan.Call && len(t.Class().Constructors()) == 0:
		made = Values{{Kind: List, Elements: step.Args, Node: e}}
	default:
		made = w.resultOf(step, 0)
	}
	class := t.Class()
	if step.Receiver = made; e.Is(cppscan.Initializer) && !isField {
		class = w.frame.class
	}
	if frames := w.frames(step, w.program.Targets(e, nil), class); len(frames) > 0 {
		w.enterOneOf(step, frames)
	} else if made.All(Opaque) {
		w.runCallbacks(step)
		w.forgetChangedBy(e)
	}
	if isField {
		w.assign(e.Child(0), made)
	}
	return made
}

// passOver allows for all that a function which is not entered may do.
func (w *walker) passOver(step *Step) Values {
	e := step.Node
	if Aborts(w.program, e) {
		step.Aborts, w.live = true, false
		return nil
	}
	w.runCallbacks(step)
	w.forgetChangedBy(e)
	if !w.isStable(step) {
		return w.resultOf(step, 0)
	}
	operands := step.Args
	if step.Receiver != nil {
		operands = append(slices.Clip(operands), step.Receiver)
	}
	return w.resultOf(step, identity(string(e.Child(0).Text), operands...))
}

// runCallbacks walks the lambdas that a callee is given, which may run any number of times.
func (w *walker) runCallbacks(step *Step) {
	for _, arg := range step.Args {
		if lambda := arg.One(); lambda.Kind == Lambda && !w.frame.isRunning(lambda.closure.Function, lambda.Node) {
			start := w.mark()
			w.anyRound(lambda.Node, func() (state, state) { return w.save(), w.save() }, func() {
				w.enter(w.lambdaFrame(step, lambda), make([]Values, len(lambda.Node.Children)), nil)
			})
			w.leave(start)
		}
	}
}

// forgetChangedBy forgets what a call, a construction or a declaration may change without our seeing it.
func (w *walker) forgetChangedBy(e *cppscan.Node) {
	callee := e.Child(0)
	isMutator := func() bool {
		callees := w.program.Callees(e)
		return len(callees) == 0 || !slices.ContainsFunc(callees, func(o *cxx.Object) bool {
			return o.Function() != nil && (o.Function().Const || o.Decl.Is(cppscan.Static))
		})
	}
	if e.Kind == cppscan.Call && callee.Kind == cppscan.Member {
		if old := w.peek(callee.Child(0)); (old.All(List) || old.All(String)) && !isInspector(e.Ident()) && isMutator() {
			w.assign(callee.Child(0), nil)
		}
	} else if e.Kind == cppscan.Call && w.program.ObjectOf(callee).IsOwn() && w.program.ReceiverOfCall(e) != nil && isMutator() {
		w.epoch, w.state.fields = w.newID(), w.forgottenFields(e)
	}
	for i, arg := range e.Args() {
		variable := passedByReference("&", arg)
		if variable != nil && w.peek(variable) != nil && w.isValueType(variable) && MayChangeArgument(w.program, e, i) {
			w.assign(variable, nil)
		}
	}
}

func (w *walker) forgottenFields(at *cppscan.Node) map[uint64]Values {
	fields := map[uint64]Values{}
	for key := range w.state.fields {
		fields[key] = w.opaque(at)
	}
	return fields
}

// isValueType reports whether a local holds a value that a callee could replace. An object such as
// a MachineInstrBuilder stays the same one, whatever is done to it.
func (w *walker) isValueType(variable *cppscan.Node) bool {
	t := w.program.TypeOf(variable)
	if t != nil && t.Const && t.Pointers == 0 {
		return false
	}
	return !w.peek(variable).All(Opaque) || t == nil || t.IsScalar() || isWrapper(t) || t.Is("SDValue")
}

// assert goes on as if the assertion held, and aborts if it cannot.
func (w *walker) assert(step *Step) {
	start, path := w.mark(), w.path
	w.path = nil
	holds, _ := w.branch(step.Node.Child(1))
	w.resume(holds)
	step.Aborts, w.path, w.Steps = !holds.live, path, append(w.Steps, step)
	w.leave(start)
}
