package flow

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/cxx"
)

// Variable returns the local that an expression in the frame stands for, or nil. References and pointers lead to
// what they were first given, in a caller too. A parameter that is passed by value is the callee's own.
func (f *Frame) Variable(e *cppscan.Node) *cppscan.Node { return f.variable(e, 0) }

// Pointee is Variable for what an expression points to.
func (f *Frame) Pointee(e *cppscan.Node) *cppscan.Node { return f.variable(e, 1) }

func (f *Frame) variable(e *cppscan.Node, indirections int) *cppscan.Node {
	switch {
	case e.Kind == cppscan.Unary && e.Text == "*":
		return f.variable(e.Child(0), indirections+1)
	case e.Kind == cppscan.Unary && e.Text == "&":
		return f.variable(e.Child(0), indirections-1)
	case e.Local == nil:
		return nil
	}
	// isAlias reports whether what is asked of e is the same of the expression that its local was given.
	isAlias := func(given *cppscan.Node) bool {
		return indirections > 0 || passedByReference(e.Local.Type, given) == given
	}
	if f.Call != nil {
		if args, i := f.Call.Node.Args(), slices.Index(f.params(), e.Local); i >= 0 && i < len(args) && isAlias(args[i]) {
			return f.Call.Frame.variable(args[i], indirections)
		}
	}
	// A name within the initializer would lead back to itself.
	if init := e.Local.Child(0); len(e.Local.Children) == 1 && init.Span.End <= e.Span.Start && isAlias(init) {
		return f.variable(init, indirections)
	}
	if f.Call != nil { // a lambda may have captured it
		return f.Call.Frame.variable(e, indirections)
	}
	if indirections != 0 {
		return nil
	}
	return e.Local
}

// MayChangeArgument reports whether a call may change the variable that it is given, by name or by address, as its i-th argument.
func MayChangeArgument(p *cxx.Program, call *cppscan.Node, i int) bool {
	callees := p.Callees(call)
	return len(callees) == 0 && !isKnownToRead(p, call) || slices.ContainsFunc(callees, func(o *cxx.Object) bool {
		f := o.Function()
		return f == nil ||
			i < len(f.Params) && passedByReference(f.Params[i].Type, call.Args()[i]) != nil && (o.IsOwn() || !f.Is(cppscan.Template))
	})
}

// passedByReference returns the variable that a callee can change through a parameter, or nil.
func passedByReference(param cppscan.Spelling, arg *cppscan.Node) *cppscan.Node {
	if arg.Kind == cppscan.Unary && arg.Text == "&" && arg.Child(0).Kind == cppscan.Name {
		arg = arg.Child(0)
	} else if arg.Kind != cppscan.Name || len(param) == 0 || param[len(param)-1] != '&' {
		return nil
	}
	if !strings.Contains(string(param), "const") {
		return arg
	}
	if name, _ := param.Split(); name.Const && (name.Pointers == 0 || !name.Ref) {
		return nil
	}
	return arg
}
