package lowering

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var complexResultUnset = &rules.Rule{
	ID:    "complex-result-unset",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A ComplexPattern's function returns true and leaves a result unset",
		Finds: "A path to `return true` in the function of a `ComplexPattern` that some pattern uses, on which one of its results is " +
			"neither assigned nor passed to another function.",
		Stage:       rules.CodeGen,
		Consequence: "The instruction gets a null operand, and llc crashes.",
		Cure:        "Set every result before `return true`. An offset that is not needed is a target constant of 0.",
		Example: rules.Example{
			File: "MyISAISelDAGToDAG.cpp",
			Bad:  "  int64_t Displacement = 0;\n",
			Good: "  int64_t Displacement = 0;\n  Base = Addr;\n",
		},
	},
	Run: func(p *rules.Pass) error {
		selector, err := lowering.SelectorOf(p.Backend)
		if selector == nil {
			return err
		}
		sets, err := patternSets(p.Backend)
		checked := map[*cppscan.Function]bool{}
		for _, set := range sets {
			for _, pattern := range set.ComplexPatterns {
				for _, function := range selector.FunctionsOf(pattern) {
					checkResults(p, function, checked)
				}
			}
		}
		return err
	},
}

func checkResults(p *rules.Pass, function *lowering.ComplexFunction, checked map[*cppscan.Function]bool) {
	if checked[function.Function] {
		return
	}
	checked[function.Function] = true
	program, options := cxx.Of(p.Backend), flow.Options{Enter: flow.None}
	for exit := range program.Body(function.Function).OfKind(cppscan.Return) {
		if helper := tailCallee(program, exit, function); helper != nil {
			checkResults(p, helper, checked)
		}
	}
	if isPlainlySet(program.Body(function.Function).Node, function) {
		return
	}
	paths, err := flow.Paths(program, function.Function, options)
	if err != nil {
		p.Skip(err)
	}
	for _, path := range paths {
		if exit, result := unsetResult(path, function); exit != nil {
			report(p, diag.Finding{
				Subject:     function.Name + " " + result.Name,
				Message:     fmt.Sprintf("%s can return true without setting %s", function.Name, result.Name),
				At:          diag.Label{Span: exit.Node.Span},
				Related:     []diag.Label{{Span: result.Span, Text: "this becomes an operand"}},
				Consequence: "llc would crash on a null operand",
				Help:        "set " + result.Name + " on every path that returns true",
			})
			return
		}
	}
}

// tailCallee returns the function whose answer a return passes on, with those of its parameters that get a result which nothing has set.
func tailCallee(p *cxx.Program, exit *cppscan.Node, function *lowering.ComplexFunction) *lowering.ComplexFunction {
	call := exit.Child(0)
	if call.Kind != cppscan.Call || len(p.Targets(call, nil)) != 1 {
		return nil
	}
	helper := &lowering.ComplexFunction{Function: p.Targets(call, nil)[0]}
	for i, arg := range call.Args()[:min(len(call.Args()), len(helper.Params))] {
		isResult := slices.ContainsFunc(function.Results, func(result cppscan.Param) bool { return result.Var == arg.Local })
		for node := range p.Body(function.Function).All() {
			isResult = isResult && (node.Span.Start >= exit.Span.Start || !maySet(node, arg.Local))
		}
		if isResult {
			helper.Results = append(helper.Results, helper.Params[i])
		}
	}
	if len(helper.Results) == 0 {
		return nil
	}
	return helper
}

// unsetResult returns a `return true` before which no step sets one of the results.
func unsetResult(trace *flow.Trace, function *lowering.ComplexFunction) (*flow.Step, cppscan.Param) {
	for _, exit := range trace.Exits() {
		if exit.Result.Truth() != flow.Yes {
			continue
		}
		before := trace.Steps[:slices.Index(trace.Steps, exit)]
		unset := slices.DeleteFunc(slices.Clone(function.Results), func(result cppscan.Param) bool {
			return slices.ContainsFunc(before, func(step *flow.Step) bool { return maySet(step.Node, result.Var) })
		})
		if len(unset) > 0 && !slices.ContainsFunc(unset, func(result cppscan.Param) bool { return isTestedBefore(exit, result.Var) }) {
			return exit, unset[0]
		}
	}
	return nil, cppscan.Param{}
}

// isTestedBefore reports whether the path has found a result not to be null. If it also left it unset, the path cannot be taken.
func isTestedBefore(exit *flow.Step, result *cppscan.Node) bool {
	for condition := range exit.When.All() {
		if isTrue, isTest := condition.Truth(); isTest && isTrue &&
			(flow.Values{condition.Subject}).DependsOn(func(v *flow.Value) bool { return v.Node == result }) {
			return true
		}
	}
	return false
}

// isPlainlySet spares most functions a walk of each path: before each return that may be true, some statement sets each result.
func isPlainlySet(body *cppscan.Node, function *lowering.ComplexFunction) bool {
	for exit := range body.OfKind(cppscan.Return) {
		if value := exit.Child(0); value.Text == "false" || value.Kind == cppscan.Call ||
			value.Text != "true" && exit.Enclosing(cppscan.Lambda) != nil {
			continue
		}
		if slices.ContainsFunc(function.Results, func(result cppscan.Param) bool { return !isSetBefore(exit, result.Var) }) {
			return false
		}
	}
	return true
}

func isSetBefore(node, variable *cppscan.Node) bool {
	for ; node.Parent != nil; node = node.Parent {
		before := node.Parent.Children[:slices.Index(node.Parent.Children, node)]
		if node.Parent.Kind != cppscan.Block {
			before = before[:min(1, len(before))] // the condition
		}
		for _, statement := range slices.Backward(before) {
			if statement.Kind == cppscan.Case || statement.Kind == cppscan.Default {
				break
			} else if alwaysSets(statement, variable) {
				return true
			}
		}
	}
	return false
}

func alwaysSets(node, variable *cppscan.Node) bool {
	switch node.Kind {
	case cppscan.If:
		return alwaysSets(node.Child(0), variable) || alwaysSets(node.Child(1), variable) && alwaysSets(node.Child(2), variable)
	case cppscan.Switch, cppscan.Loop, cppscan.RangeLoop, cppscan.Lambda:
		return false
	}
	return node.Kind == cppscan.Return || maySet(node, variable) ||
		slices.ContainsFunc(node.Children, func(child *cppscan.Node) bool { return alwaysSets(child, variable) })
}

// maySet reports whether a node assigns to a variable, passes it on, or binds a reference to it.
func maySet(node, variable *cppscan.Node) bool {
	isVariable := func(n *cppscan.Node) bool {
		return n.Local == variable || n.Kind == cppscan.Unary && n.Child(0).Local == variable
	}
	switch {
	case node.Kind == cppscan.Assign:
		return isVariable(node.Child(0))
	case node.Kind != cppscan.Call && node.Kind != cppscan.Var, slices.Contains([]string{"dyn_cast", "isa", "cast"}, node.Ident()):
		return false
	}
	return slices.ContainsFunc(node.Args(), isVariable)
}
