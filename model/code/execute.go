package code

import (
	"strconv"

	"backendlint/cppscan"
)

// flow is how a statement ends.
type flow uint8

const (
	goesOn flow = iota
	breaks
	returns
)

// Run executes the frame's function and returns its result. Of a constructor's initializers it
// runs those that call another of the backend's constructors.
func (p *Path) Run(frame *Frame) Value {
	body := frame.Function.Body()
	if body == nil || body.Partial || frame.depth > maxCallDepth {
		p.steps = maxPathSteps + 1
		return Value{}
	}
	for _, initializer := range frame.Function.Initializers {
		if frame.code.Class(initializer.Ident()) != nil {
			p.Eval(frame.At(initializer))
		}
	}
	_, value := p.execute(frame.At(body.Node))
	return value
}

func (p *Path) execute(s Expr) (flow, Value) {
	switch s.Kind {
	case cppscan.Block:
		return p.sequence(s.Frame, s.Children)
	case cppscan.If:
		if p.test(s.Child(0)) {
			return p.execute(s.Child(1))
		}
		return p.execute(s.Child(2))
	case cppscan.Switch:
		return p.dispatch(s)
	case cppscan.Return:
		return returns, p.Eval(s.Child(0))
	case cppscan.Jump:
		return breaks, Value{}
	case cppscan.Loop, cppscan.RangeLoop:
		p.stepOver(s)
	case cppscan.Var:
		value := p.Eval(s.Child(0))
		if len(s.Children) == 0 && s.Type.Base() == "string" {
			value = Value{Kind: String, At: s.Span}
		} else if len(s.Children) > 1 {
			value = Value{}
		}
		p.setLocal(s.Frame, string(s.Text), value)
	case cppscan.Call, cppscan.Assign:
		p.Eval(s)
	case cppscan.Binary: // such as `Stream << ...`
		p.stepOver(s)
	}
	return goesOn, Value{}
}

func (p *Path) sequence(frame *Frame, statements []*cppscan.Node) (flow, Value) {
	for _, statement := range statements {
		if ending, value := p.execute(frame.At(statement)); ending != goesOn {
			return ending, value
		}
		if p.aborts != nil {
			return returns, Value{}
		}
	}
	return goesOn, Value{}
}

// stepOver forgets every variable that code which is not run could change.
func (p *Path) stepOver(loop Expr) {
	for node := range loop.All() {
		switch node.Kind {
		case cppscan.Name:
			p.forget(loop.Frame.At(node))
		case cppscan.Assign:
			p.assign(loop.Frame.At(node.Child(0)), "=", Value{})
		case cppscan.Return:
			p.steps = maxPathSteps + 1
		}
	}
}

func (p *Path) dispatch(s Expr) (flow, Value) {
	subject, statements := p.Eval(s.Child(0)), s.Node.Child(1).Children
	start := len(statements)
	for i, label := range statements {
		if label.Kind == cppscan.Default {
			start = i
		}
		if label.Kind == cppscan.Case && p.matches(subject, s.Frame.At(label)) {
			start = i
			break
		}
	}
	ending, value := p.sequence(s.Frame, statements[start:])
	if ending == breaks {
		ending = goesOn
	}
	return ending, value
}

func (p *Path) matches(subject Value, label Expr) bool {
	if subject.Kind == Symbol {
		return label.Child(0).Ident() == subject.Text
	}
	if value := p.Eval(label.Child(0)); subject.Kind != Unknown && value.Kind == subject.Kind {
		return value.equals(subject)
	}
	return p.choose("case " + strconv.Itoa(label.Span.Start))
}
