package lowering

import (
	"slices"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
)

// Ending is what a hook does with an operation.
type Ending int

// The endings.
const (
	Lowers   Ending = iota // or may: it has a case, or code that takes any operation
	Aborts                 // llvm_unreachable and its kin, or LLVM's own version of the hook
	Declines               // returns nothing, so LLVM expands the operation
	Keeps                  // returns the operation, so it counts as Legal
	goesOn
	breaks
)

// Hook is LowerOperation or ReplaceNodeResults.
type Hook struct {
	Name     string
	Function *cppscan.Function // nil if the backend does not define it
	// Dispatch parses the hook, and the functions that it passes the remaining operations on to.
	Dispatch func() (*Dispatch, error)

	tested func() []string
}

// Dispatch is how a hook tells operations apart.
type Dispatch struct {
	Cases []Case
	// Rest is what becomes of the other operations, and RestAt is where; invalid with no hook.
	Rest   Ending
	RestAt source.Span

	incomplete error
}

// Case is a label for one of LLVM's operations, or a comparison with one.
type Case struct {
	Op string
	At source.Span
	// Own says that it is a label in LowerOperation itself, or in that of a base, with code that lowers.
	Own bool
}

func (l *Lowering) hook(name string) *Hook {
	h := &Hook{Name: name, Function: l.Method(name)}
	h.tested = sync.OnceValue(func() []string { return testedIn(h.Function) })
	h.Dispatch = sync.OnceValues(func() (*Dispatch, error) {
		d := &Dispatch{}
		if h.Function != nil {
			d.Rest = d.function(l.code.Enter(h.Function))
			return d, d.incomplete
		}
		lacks, err := Lacks(l.code.Backend, l.Class, name)
		if lacks {
			d.Rest = Aborts
		}
		return d, err
	})
	return h
}

// Ending returns what the hook does with op. It parses nothing when op has a case.
func (h *Hook) Ending(op string) (Ending, error) {
	if h.Function != nil && slices.Contains(h.tested(), op) {
		return Lowers, nil
	}
	d, err := h.Dispatch()
	if err != nil || slices.ContainsFunc(d.Cases, func(c Case) bool { return c.Op == op }) {
		return Lowers, err
	}
	return d.Rest, nil
}

// testedIn returns the operations that a function has a label for, or compares with, at any depth.
func testedIn(function *cppscan.Function) []string {
	var ops []string
	for word := range function.File.Words(function.BodySpan) {
		if word.Text() != "ISD" {
			continue
		}
		if op := cppscan.TokenAfter(cppscan.TokenAfter(word)); code.IsTested(op) {
			ops = append(ops, op.Text())
		}
	}
	return ops
}

func (d *Dispatch) function(frame *code.Frame) Ending {
	body := frame.Function.Body()
	if body.Partial {
		d.incomplete = frame.Code().Unclear(frame.Function.NameSpan, "part of "+frame.Function.Name+" could not be read")
		return Lowers
	}
	ending := d.run(frame.At(body.Node))
	if ending != goesOn {
		return ending
	}
	if d.RestAt = frame.Function.NameSpan; frame.Function.Result == "void" {
		return Declines
	}
	return Aborts // it runs off its end
}

// run follows a statement for an operation that no case names.
func (d *Dispatch) run(s code.Expr) Ending {
	switch s.Kind {
	case cppscan.Block:
		return d.sequence(s.Frame, s.Children)
	case cppscan.Switch:
		return d.dispatch(s)
	case cppscan.If:
		return d.branch(s)
	case cppscan.Jump:
		return breaks
	case cppscan.Return:
		return d.result(s)
	case cppscan.Call:
		if code.IsAbort(s.Node) {
			d.RestAt = s.Child(0).Span
			return Aborts
		}
	}
	return d.effects(s)
}

func (d *Dispatch) sequence(frame *code.Frame, statements []*cppscan.Node) Ending {
	for _, statement := range statements {
		if ending := d.run(frame.At(statement)); ending != goesOn {
			return ending
		}
	}
	return goesOn
}

func (d *Dispatch) dispatch(s code.Expr) Ending {
	if !isOpcode(s.Child(0)) {
		return Lowers
	}
	for _, arm := range s.Arms() {
		idle := len(arm.Statements) == 0 || arm.Default != nil || code.IsAbort(arm.Statements[0]) || arm.Statements[0].Kind == cppscan.Jump
		for _, label := range arm.Cases {
			if op := opName(s.Frame.At(label.Child(0))); op != "" {
				d.Cases = append(d.Cases, Case{Op: op, At: label.Child(0).Span, Own: !idle && s.Frame.Function.Name == "LowerOperation"})
			}
		}
	}
	statements := s.Child(1).Children
	for _, statement := range statements {
		if (statement.Kind == cppscan.Call || statement.Kind == cppscan.Name) && s.Frame.Code().Macro(statement.Ident(), s.Frame.Function.File, statement.Span.Start) != nil {
			d.incomplete = s.Frame.Code().Unclear(statement.Span, "the macro "+statement.Ident()+" may hold cases")
		}
	}
	start := slices.IndexFunc(statements, func(label *cppscan.Node) bool { return label.Kind == cppscan.Default })
	if start < 0 {
		return goesOn
	}
	if ending := d.sequence(s.Frame, statements[start:]); ending != breaks {
		return ending
	}
	return goesOn
}

func (d *Dispatch) branch(s code.Expr) Ending {
	if d.picksOut(s.Child(0)) {
		return d.run(s.Child(2))
	}
	then, otherwise := d.run(s.Child(1)), d.run(s.Child(2))
	if d.effects(s.Child(0)) == Lowers || then != otherwise && then != Aborts {
		return Lowers
	}
	return otherwise
}

// picksOut reports whether a condition holds only for operations that it names, and records those.
func (d *Dispatch) picksOut(condition code.Expr) bool {
	left, right := condition.Child(0), condition.Child(1)
	switch {
	case condition.Kind != cppscan.Binary:
		return false
	case condition.Text == "||":
		return d.picksOut(left) && d.picksOut(right)
	case condition.Text == "&&":
		return d.picksOut(left) || d.picksOut(right)
	case condition.Text != "==" || !isOpcode(left) || right.Text.Scope() == "":
		return false
	}
	d.Cases = append(d.Cases, Case{Op: opName(right), At: right.Span})
	return true
}

func (d *Dispatch) result(s code.Expr) Ending {
	value := s.Child(0)
	d.RestAt = s.Span
	switch {
	case len(s.Children) == 0 || value.Kind == cppscan.List && len(value.Children) == 0 || value.Ident() == "SDValue" && len(value.Args()) == 0:
		return Declines
	case value.Kind == cppscan.Name && value.ParamType().Base() == "SDValue":
		return Keeps
	case value.Kind == cppscan.Call:
		return d.passOn(value)
	}
	return Lowers
}

// passOn follows a call that is given the operation.
func (d *Dispatch) passOn(call code.Expr) Ending {
	frames := call.Callees(nil)
	switch {
	case len(frames) == 1 && frames[0].Function != call.Frame.Function && code.Says(frames[0].Function.Decl, "getOpcode"):
		return d.function(frames[0])
	case len(frames) == 0 && call.Child(0).Text.Scope() == "TargetLowering" && call.Ident() == call.Frame.Function.Name:
		d.RestAt = call.Span
		return Aborts
	}
	return Lowers
}

// effects tells the statements that only look at the operation from those that may lower it.
func (d *Dispatch) effects(s code.Expr) Ending {
	for node := range s.All() {
		switch {
		case node.Kind == cppscan.Lambda && s.Kind == cppscan.Var:
			return goesOn
		case node.Kind == cppscan.Return:
			return Lowers
		case node.Kind == cppscan.Name && s.Frame.At(node).ParamType().Base() == "SmallVectorImpl": // the results
			if s.Kind != cppscan.Call || node.Parent != s.Node {
				return Lowers
			}
			if ending := d.passOn(s); ending != Declines {
				return ending
			}
		}
	}
	return goesOn
}

func isOpcode(e code.Expr) bool {
	values, _ := valuesOf(e)
	return len(values) == 1 && values[0].Kind == cppscan.Call && values[0].Ident() == "getOpcode"
}
