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
				if function := selector.FunctionOf(pattern); function != nil && !checked[function.Function] {
					checked[function.Function] = true
					checkResults(p, function)
				}
			}
		}
		return err
	},
}

func checkResults(p *rules.Pass, function *lowering.ComplexFunction) {
	program, options := cxx.Of(p.Backend), flow.Options{Enter: func(*cppscan.Function) bool { return false }}
	trace := flow.Walk(program, function.Function, options)
	if trace.Incomplete != nil {
		p.Skip(trace.Incomplete)
		return
	}
	// Most functions set their results right before they return, and need not be followed path by path.
	if exit, _ := unsetResult(trace, function, true); exit == nil {
		return
	}
	paths, err := flow.Paths(program, function.Function, options)
	if err != nil {
		p.Skip(err)
		paths = []*flow.Trace{trace} // what is unset in all branches together is still unset
	}
	for _, path := range paths {
		if exit, result := unsetResult(path, function, false); exit != nil {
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

// unsetResult returns a `return true` before which no step sets one of the results, or with mustBeSure, none is sure to.
func unsetResult(trace *flow.Trace, function *lowering.ComplexFunction, mustBeSure bool) (*flow.Step, cppscan.Param) {
	for i, exit := range trace.Steps {
		if exit.Node.Kind != cppscan.Return || exit.Frame.Call != nil || exit.Result.Truth() != flow.Yes {
			continue
		}
		for _, result := range function.Results {
			if !slices.ContainsFunc(trace.Steps[:i], func(step *flow.Step) bool {
				return maySet(step.Node, result.Var) && (!mustBeSure || step.When.IsSureAfter(exit.When))
			}) {
				return exit, result
			}
		}
	}
	return nil, cppscan.Param{}
}

// maySet reports whether a node assigns to a variable, passes it on, or binds a reference to it.
func maySet(node, variable *cppscan.Node) bool {
	isVariable := func(n *cppscan.Node) bool {
		return n.Local == variable || n.Kind == cppscan.Unary && n.Child(0).Local == variable
	}
	switch {
	case node.Kind == cppscan.Assign:
		return isVariable(node.Child(0))
	case node.Kind == cppscan.Call && (node.Ident() == "dyn_cast" || node.Ident() == "isa" || node.Ident() == "cast"):
		return false
	}
	return node.Kind != cppscan.Return && slices.ContainsFunc(node.Args(), isVariable)
}
