package machine

import (
	"backendlint/cppscan"
	"backendlint/model/flow"
)

// side is one of the two ways out of an `if`, in one call of its function.
type side struct {
	test   *cppscan.Node
	frame  *flow.Frame
	isThen bool
	// isWhole says that the condition is the last of those that the test comes to.
	isWhole bool
}

// sideOf returns the side on which a step is of the `if` that a condition is a part of. It has no test if that is not known.
func sideOf(c *flow.Condition, step, site *flow.Step) side {
	if c.Node == nil || c.Assumed {
		return side{}
	}
	test := c.Node
	for test.Parent != nil && (test.Parent.Kind == cppscan.Binary || test.Parent.Kind == cppscan.Unary) {
		test = test.Parent
	}
	statement := test.Parent
	if statement == nil || statement.Kind != cppscan.If || statement.Child(0) != test {
		return side{}
	}
	if loop := statement.EnclosingLoop(); loop != nil && !loop.Span.Contains(site.Node.Span) {
		return side{} // each round has its own
	}
	for ; step != nil; step = step.Frame.Call {
		switch at := step.Node.Span; {
		case step.Node.Tree != test.Tree:
		case statement.Child(1).Span.Contains(at):
			return side{test: test, frame: step.Frame, isThen: true}
		case statement.Span.Contains(at) && !test.Span.Contains(at),
			statement.Parent.Span.Contains(at) && at.Start >= statement.Span.End && endsInReturn(statement.Child(1)):
			return side{test: test, frame: step.Frame}
		}
	}
	return side{}
}

func endsInReturn(statement *cppscan.Node) bool {
	if statement.Kind == cppscan.Block && len(statement.Children) > 0 {
		statement = statement.Child(len(statement.Children) - 1)
	}
	return statement.Kind == cppscan.Return
}
