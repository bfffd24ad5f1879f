package code

import (
	"iter"
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
)

// The limits of one trace, past which it is incomplete.
const (
	maxCallDepth  = 12
	maxTraceSteps = 200_000
)

// Trace is what a function does, with the backend's own helpers, lambdas and macros opened up.
type Trace struct {
	// Steps holds each Call, New, Var and Assign, in the order of execution, each branch and loop body once.
	Steps []Expr
	// Incomplete is an unknown when steps may be missing.
	Incomplete error

	code  *Code
	enter func(*cppscan.Function) bool
}

// Trace follows a function. It enters the free functions, and the methods called on `this`, that
// the backend defines and that enter accepts; nil accepts all. Entering a function parses its body.
func (c *Code) Trace(function *cppscan.Function, enter func(*cppscan.Function) bool) *Trace {
	t := &Trace{code: c, enter: enter}
	t.function(c.Enter(function))
	return t
}

// Calls yields the steps that call a function, a method or a macro with one of the names.
func (t *Trace) Calls(names ...string) iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		for _, step := range t.Steps {
			if step.Kind == cppscan.Call && slices.Contains(names, step.Ident()) && !yield(step) {
				return
			}
		}
	}
}

func (t *Trace) function(frame *Frame) {
	for _, initializer := range frame.Function.Initializers {
		t.node(Expr{initializer, frame})
	}
	if body := frame.Function.Body(); body != nil {
		t.body(body, frame)
	}
}

func (t *Trace) body(body *cppscan.Body, frame *Frame) {
	if body.Partial {
		t.giveUp(Expr{body.Node, frame}, "part of "+frame.Function.Name+" could not be read")
	}
	t.node(Expr{body.Node, frame})
}

func (t *Trace) giveUp(at Expr, why string) {
	if t.Incomplete == nil {
		t.Incomplete = t.code.Unclear(at.Span, why)
	}
}

func (t *Trace) node(e Expr) {
	if len(t.Steps) >= maxTraceSteps {
		t.giveUp(e, "the calls are too many to follow")
		return
	}
	if e.Kind == cppscan.Lambda && e.Parent != nil && e.Parent.Kind == cppscan.Var && e.Parent.Type.Base() == "auto" {
		return // entered where it is called
	}
	if e.Kind == cppscan.Debug || t.macro(e) {
		return
	}
	for i := range e.Children {
		t.node(e.Child(i))
	}
	switch e.Kind {
	case cppscan.Call:
		t.Steps = append(t.Steps, e)
		t.call(e)
	case cppscan.New, cppscan.Var, cppscan.Assign:
		t.Steps = append(t.Steps, e)
	}
}

// macro expands a statement that is one of the backend's macros.
func (t *Trace) macro(e Expr) bool {
	isStatement := e.Parent != nil && e.Parent.Kind != cppscan.Call
	if e.Kind != cppscan.Call && (e.Kind != cppscan.Name || !isStatement || e.Parent.Kind != cppscan.Block) || !cppscan.IsMacroName(e.Ident()) {
		return false
	}
	macro := t.code.Macro(e.Ident(), e.Frame.Function.File, e.Span.Start)
	if macro == nil {
		return false
	}
	if e.Frame.inExpansion || e.Frame.depth >= maxCallDepth {
		return t.nestedMacro(e, macro)
	}
	var args []string
	for _, arg := range e.Frame.Function.File.MacroArgs(e.Node.Child(0).Span) {
		args = append(args, arg.Text())
	}
	t.expand(e, macro, args)
	return true
}

// nestedMacro expands a macro inside an expansion, where arguments have no text of their own.
func (t *Trace) nestedMacro(e Expr, macro *cppscan.Macro) bool {
	var args []string
	for _, arg := range e.Args() {
		args = append(args, string(arg.Text))
		if arg.Kind != cppscan.Name && arg.Kind != cppscan.Number {
			args = nil
			break
		}
	}
	if len(args) != len(e.Args()) || e.Frame.depth >= maxCallDepth {
		t.giveUp(e, "the macro "+macro.Name+" could not be expanded")
		return false
	}
	t.expand(e, macro, args)
	return true
}

func (t *Trace) expand(call Expr, macro *cppscan.Macro, args []string) {
	frame := call.Frame.inner(call, call.Frame.Function, nil)
	frame.outer, frame.inExpansion = call, true
	t.body(cppscan.ParseExpansion(macro.Expand(args), call.Span), frame)
}

func (t *Trace) call(call Expr) {
	for _, frame := range call.Callees(t.enter) {
		switch {
		case frame.depth > maxCallDepth:
			t.giveUp(call, "the calls nest too deeply to follow")
		case frame.lambda != nil:
			t.node(Expr{frame.lambda.Child(len(frame.lambda.Children) - 1), frame})
		default:
			t.function(frame)
		}
	}
}

// Macro returns the backend's definition of a macro as it stands at an offset of a file, or nil.
func (c *Code) Macro(name string, file *cppscan.File, offset int) *cppscan.Macro {
	if macro := file.Macro(name, offset); macro != nil {
		return macro
	}
	for _, other := range slices.Concat(c.Files, c.Fragments) {
		if macro := other.Macro(name, len(other.Source.Text)); macro != nil && !model.IsCppSource(other.Source.Path) {
			return macro
		}
	}
	return nil
}
