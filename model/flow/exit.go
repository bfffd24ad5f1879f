package flow

import "backendlint/cppscan"

// Exits returns the Return steps that give the function its result, in order. Where it returns what
// an entered helper or lambda does, the returns of that one stand in the place of its own.
func (t *Trace) Exits() []*Step {
	var exits []*Step
	passedOn := map[*cppscan.Node]bool{}
	for _, step := range t.Steps {
		switch {
		case step.Node.Kind == cppscan.Call:
			passedOn[step.Node] = step.isTailCall()
		case step.Node.Kind == cppscan.Return && !passedOn[step.Node.Child(0)] && step.Frame.givesResult():
			exits = append(exits, step)
		}
	}
	return exits
}

// isTailCall reports whether the step enters a function and returns what that does. A constructor returns nothing.
func (s *Step) isTailCall() bool {
	return s.Entered && s.Node.Parent != nil && s.Node.Parent.Kind == cppscan.Return && s.Frame.Program.Constructs(s.Node) == nil
}

// givesResult reports whether what a frame returns is what the outermost does.
func (f *Frame) givesResult() bool {
	return f.Call == nil || f.Call.isTailCall() && f.Call.Frame.givesResult()
}
