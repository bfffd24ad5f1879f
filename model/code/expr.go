package code

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
)

// Frame is one call of a function, a lambda or a macro: it gives names their meaning.
type Frame struct {
	Function *cppscan.Function // for a lambda or a macro, the one that it stands in; nil outside any
	Call     Expr              // what made the frame; its Node is nil in the outermost

	code        *Code
	file        *cppscan.File
	params      []string
	lambda      *cppscan.Node
	outer       Expr // where a macro was expanded, whose names it sees
	closure     *Frame
	inExpansion bool
	depth       int
}

// Expr is a node, in the frame in which it runs.
type Expr struct {
	*cppscan.Node
	Frame *Frame
}

// Enter returns the outermost frame of a function, whose arguments are unknown.
func (c *Code) Enter(function *cppscan.Function) *Frame {
	return &Frame{Function: function, code: c, file: function.File, params: paramNames(function)}
}

// Outside returns a frame for what stands in a file outside any function.
func (c *Code) Outside(file *cppscan.File) *Frame { return &Frame{code: c, file: file} }

// Called returns the frame in which call runs a function of c, which the caller has resolved.
func (c *Code) Called(function *cppscan.Function, call Expr) *Frame {
	frame := call.Frame.inner(call, function, paramNames(function))
	frame.code = c
	return frame
}

// Code returns the files that the frame's function is among.
func (f *Frame) Code() *Code { return f.code }

// ParamType returns the type of the parameter that a Name is, or "".
func (e Expr) ParamType() cppscan.Spelling {
	if e.Kind == cppscan.Name && e.Frame.Function != nil {
		for _, param := range e.Frame.Function.Params {
			if param.Name == string(e.Text) {
				return param.Type
			}
		}
	}
	return ""
}

// At returns a node of the frame's function as an expression.
func (f *Frame) At(node *cppscan.Node) Expr { return Expr{node, f} }

func (f *Frame) inner(call Expr, function *cppscan.Function, params []string) *Frame {
	frame := &Frame{Function: function, Call: call, code: f.code, file: f.file, params: params, depth: f.depth + 1}
	if function != nil {
		frame.file = function.File
	}
	return frame
}

func paramNames(function *cppscan.Function) []string {
	names := make([]string, len(function.Params))
	for i, param := range function.Params {
		names[i] = param.Name
	}
	return names
}

// Child is Node.Child in the same frame.
func (e Expr) Child(i int) Expr { return Expr{e.Node.Child(i), e.Frame} }

// Arg returns the i-th argument of a Call, a New or a Var; an Other node if there is none.
func (e Expr) Arg(i int) Expr {
	if e.Kind == cppscan.Call {
		i++
	}
	return e.Child(i)
}

// Guards returns the If, Switch and Ternary nodes under which e runs, through its callers too.
func (e Expr) Guards() []Expr {
	var guards []Expr
	for ; e.Node != nil; e = e.Frame.Call {
		for child, parent := e.Node, e.Parent; parent != nil; child, parent = parent, parent.Parent {
			if kind := parent.Kind; (kind == cppscan.If || kind == cppscan.Switch || kind == cppscan.Ternary) && parent.Children[0] != child {
				guards = append(guards, Expr{parent, e.Frame})
			}
		}
	}
	return guards
}

// Callees returns a frame for each of the backend's definitions that a Call may run: a local
// lambda, a free function, or a method called on `this` or by its qualified name. A function that
// is already running is left out, and so is one that a non-nil accept refuses.
func (e Expr) Callees(accept func(*cppscan.Function) bool) []*Frame {
	callee := e.Child(0)
	if callee.Kind != cppscan.Name && (callee.Kind != cppscan.Member || callee.Child(0).Text != "this") {
		return nil
	}
	if local, ok := callee.local(); ok {
		return e.lambdaFrames(local)
	}
	var frames []*Frame
	for _, function := range e.Frame.code.candidates(callee, len(e.Args())) {
		if !e.Frame.isRunning(function) && (accept == nil || accept(function)) {
			frames = append(frames, e.Frame.inner(e, function, paramNames(function)))
		}
	}
	return frames
}

func (e Expr) lambdaFrames(local Expr) []*Frame {
	if local.Node == nil || local.Kind != cppscan.Var || local.Child(0).Kind != cppscan.Lambda {
		return nil
	}
	lambda := local.Node.Child(0)
	var params []string
	for _, param := range lambda.Children[:len(lambda.Children)-1] {
		params = append(params, string(param.Text))
	}
	frame := e.Frame.inner(e, local.Frame.Function, params)
	frame.lambda, frame.closure, frame.inExpansion = lambda, local.Frame, local.Frame.inExpansion
	return []*Frame{frame}
}

// IsWithin reports whether the frame, or one of its callers, is of a function called name.
func (f *Frame) IsWithin(name string) bool {
	for ; f != nil; f = f.Call.Frame {
		if f.Function != nil && f.Function.Name == name {
			return true
		}
	}
	return false
}

func (f *Frame) isRunning(function *cppscan.Function) bool {
	for ; f != nil; f = f.Call.Frame {
		if f.Function == function {
			return true
		}
	}
	return false
}

// candidates resolves a callee's name as far as names and argument counts can.
func (c *Code) candidates(callee Expr, args int) []*cppscan.Function {
	name, scope := callee.Ident(), callee.Text.Scope()
	if len(c.Named(name)) == 0 {
		return nil
	}
	class := scope
	if class == "" && callee.Frame.Function != nil {
		class = callee.Frame.Function.Owner()
	}
	var functions []*cppscan.Function
	if class != "" {
		for _, owner := range c.Lineage(class) {
			if functions = c.Methods(owner, name); len(functions) > 0 {
				break
			}
		}
	}
	if len(functions) == 0 {
		functions = c.definitions(name, func(decl *cppscan.Decl) bool {
			return c.Class(decl.Owner()) == nil && (decl.File == callee.Frame.file || !isFileLocal(decl))
		})
	}
	// A default argument may be on the declaration alone, so fewer arguments always fit.
	functions = slices.DeleteFunc(functions, func(f *cppscan.Function) bool { return len(f.Params) < args && !f.Variadic })
	if exact := slices.DeleteFunc(slices.Clone(functions), func(f *cppscan.Function) bool { return len(f.Params) != args }); len(exact) > 0 {
		return exact
	}
	return functions
}

func isFileLocal(decl *cppscan.Decl) bool {
	return (decl.Is(cppscan.Static) || decl.Anonymous) && model.IsCppSource(decl.Span.File.Path)
}
