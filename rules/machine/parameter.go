package machine

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// isParameter reports whether a value is the one that a parameter had on entry.
func isParameter(v *flow.Value, param *cppscan.Node) bool {
	return param != nil && v.Origin().Node == param
}

// assigns reports whether a step assigns to a variable of the function at which its walk started.
func assigns(step *flow.Step, variable *cppscan.Node) bool {
	return step.Node.Kind == cppscan.Assign && step.Frame.Variable(step.Node.Child(0)) == variable
}

// lends reports whether a step gives such a variable to a function that may change it, and that the walk has not entered.
func lends(step *flow.Step, variable *cppscan.Node) bool {
	if step.Node.Kind != cppscan.Call || step.Entered {
		return false
	}
	for i, arg := range step.Node.Args() {
		if step.Frame.Pointee(arg) == variable ||
			step.Frame.Variable(arg) == variable && (arg.Kind != cppscan.Name || flow.MayChangeArgument(step.Frame.Program, step.Node, i)) {
			return true
		}
	}
	return false
}

// usesOf returns the names that mean a function's i-th parameter. In place of one that is passed to a helper, it has those in the helper.
func usesOf(p *cxx.Program, function *cppscan.Function, i int, callers ...*cppscan.Function) []*cppscan.Node {
	var uses []*cppscan.Node
	callers = append(callers, function)
	for name := range p.Body(function).OfKind(cppscan.Name) {
		if name.Local != function.Params[i].Var {
			continue
		}
		var helpers []*cppscan.Function
		position := slices.Index(name.Parent.Children, name) - 1
		if name.Parent.Kind == cppscan.Call && position >= 0 {
			helpers = p.Targets(name.Parent, nil)
		}
		if len(helpers) == 1 && position < len(helpers[0].Params) && !slices.Contains(callers, helpers[0]) && !p.Body(helpers[0]).Partial {
			uses = append(uses, usesOf(p, helpers[0], position, callers...)...)
		} else {
			uses = append(uses, name)
		}
	}
	return uses
}
