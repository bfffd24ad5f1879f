package code

import (
	"slices"

	"backendlint/cppscan"
)

// The limits of one Values, past which an expression stands for itself.
const (
	maxValueDepth = 16
	maxValueSteps = 4096
)

// Values returns what e may stand for. It looks through variables and their assignments,
// parameters, range loops over lists, conditionals, and the operators * and &. A list stands for
// its elements. What it cannot look through, a call included, stands for itself.
func (e Expr) Values() []Expr {
	r := resolver{}
	r.resolve(e, 0)
	return r.values
}

type resolver struct {
	values []Expr
	steps  int
}

func (r *resolver) resolve(e Expr, depth int) {
	var sources []Expr
	if r.steps++; depth < maxValueDepth && r.steps < maxValueSteps {
		sources = e.sources()
	}
	if sources == nil {
		r.values = append(r.values, e)
	}
	for _, source := range sources {
		r.resolve(source, depth+1)
	}
}

// sources takes one step of Values. It returns nil when there is none to take.
func (e Expr) sources() []Expr {
	switch e.Kind {
	case cppscan.Ternary:
		return []Expr{e.Child(1), e.Child(2)}
	case cppscan.Index, cppscan.Cast:
		return []Expr{e.Child(0)}
	case cppscan.Unary:
		if e.Text == "*" || e.Text == "&" {
			return []Expr{e.Child(0)}
		}
	case cppscan.List:
		elements := []Expr{}
		for i := range e.Children {
			elements = append(elements, e.Child(i))
		}
		return elements
	case cppscan.Name:
		return e.definitions()
	}
	return nil
}

func (e Expr) definitions() []Expr {
	local, ok := e.local()
	switch {
	case !ok:
		return e.global()
	case local.Node == nil:
		return nil
	case local.Kind == cppscan.RangeLoop:
		return []Expr{local.Child(0)}
	case local.Kind != cppscan.Var:
		return []Expr{local}
	case local.Parent != nil && local.Parent.Kind == cppscan.Loop || len(local.Children) > 1:
		return nil // a counter, or an object made by a constructor
	}
	var values []Expr
	if len(local.Children) == 1 {
		values = append(values, local.Child(0))
	}
	if local.Parent == nil {
		return values
	}
	for node := range local.Parent.All() {
		target := node.Child(0)
		switch {
		case node.Kind == cppscan.Assign && target.Kind == cppscan.Name && target.Text == local.Text:
			if node.Text != "=" {
				return nil
			}
			values = append(values, local.Frame.At(node.Child(1)))
		case node.Kind == cppscan.Call && target.Kind == cppscan.Member && target.Child(0).Text == local.Text &&
			slices.Contains([]string{"push_back", "emplace_back", "append", "insert"}, target.Ident()):
			values = append(values, local.Frame.At(node.Child(len(node.Children)-1)))
		}
	}
	return values
}

// IsLocal reports whether a Name is a variable or a parameter of the function that it stands in.
func (e Expr) IsLocal() bool {
	_, ok := e.local()
	return ok
}

// local returns the Var or RangeLoop that declares a name, or the argument that a parameter was
// given. The Node is nil for a parameter whose argument is unknown.
func (e Expr) local() (Expr, bool) {
	if e.Kind != cppscan.Name {
		return Expr{}, false
	}
	name, frame, child := e.Text, e.Frame, e.Node
	for {
		for parent := child.Parent; parent != nil; child, parent = parent, parent.Parent {
			if parent == frame.lambda {
				if arg, ok := frame.argument(name); ok {
					return arg, true
				}
				frame = frame.closure
			}
			if declared := declaredBefore(parent, child, name); declared != nil {
				return frame.At(declared), true
			}
		}
		if frame.outer.Node == nil {
			return frame.argument(name)
		}
		frame, child = frame.outer.Frame, frame.outer.Node
	}
}

func declaredBefore(parent, child *cppscan.Node, name cppscan.Spelling) *cppscan.Node {
	if parent.Kind == cppscan.RangeLoop && parent.Text == name && child != parent.Children[0] {
		return parent
	}
	for _, sibling := range parent.Children {
		if sibling == child {
			break
		}
		if sibling.Kind == cppscan.Var && sibling.Text == name {
			return sibling
		}
	}
	return nil
}

func (f *Frame) argument(name cppscan.Spelling) (Expr, bool) {
	i := slices.Index(f.params, string(name))
	if i < 0 || f.Call.Node == nil || i >= len(f.Call.Args()) {
		return Expr{}, i >= 0
	}
	return f.Call.Arg(i), true
}

// global returns the value of a variable outside any class that the expression's own file defines.
func (e Expr) global() []Expr {
	if e.Text.Scope() != "" {
		return nil
	}
	for _, decl := range e.Frame.file.Named(string(e.Text)) {
		if decl.Kind != cppscan.VariableDecl || decl.Parent != nil {
			continue
		}
		for _, variable := range decl.Variables() {
			if variable.Text == e.Text && len(variable.Children) == 1 {
				return []Expr{{variable.Child(0), e.Frame.code.Outside(decl.File)}}
			}
		}
	}
	return nil
}

// Returns gives the value of each return statement of the frame's function or lambda.
func (f *Frame) Returns() []Expr {
	root := f.lambda
	if root == nil {
		root = f.Function.Body().Node
	}
	var values []Expr
	for statement := range root.OfKind(cppscan.Return) {
		if statement.Enclosing(cppscan.Lambda) == f.lambda && len(statement.Children) > 0 {
			values = append(values, f.At(statement.Child(0)))
		}
	}
	return values
}
