package lowering

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

var theCallee = flow.Text(marker + "callee")

// WalkConvention follows LowerReturn, LowerCall or LowerFormalArguments, or returns nil if the class has none.
// The convention is C's, and there is no tail call. Only LowerFormalArguments is told that the function is variadic.
// callee is the class of node that is called, such as "ExternalSymbolSDNode". subtarget may be nil.
func (l *Lowering) WalkConvention(hook, callee string, subtarget flow.Given) *flow.Trace {
	return l.walkConvention(hook, callee, hook == "LowerFormalArguments", flow.Options{Given: subtarget})
}

// walkConvention fills in the options, and keeps their Given, Stop and Skip.
func (l *Lowering) walkConvention(hook, callee string, isVarArg bool, options flow.Options) *flow.Trace {
	functions := l.Class.Methods(hook)
	if len(functions) == 0 {
		return nil
	}
	// A helper may share the name. The hook is the one that overrides.
	function := functions[max(0, slices.IndexFunc(functions,
		func(f *cppscan.Function) bool { return l.program.Declaration(f).Decl.Is(cppscan.Override) }))]
	args := make([]flow.Values, len(function.Params))
	for i, param := range function.Params {
		if param.Type.Base() == "ID" {
			args[i] = flow.Named("CallingConv", "C")
		} else if param.Type == "bool" {
			args[i] = flow.Bool(isVarArg)
		}
	}
	answer := func(s *flow.Step) (flow.Values, bool) {
		switch name := s.Node.Ident(); {
		case s.Node.Kind == cppscan.Member && (name == "IsTailCall" || name == "IsVarArg"):
			return flow.Bool(false), true
		case s.Node.Kind == cppscan.Member && name == "CallConv":
			return flow.Named("CallingConv", "C"), true
		case s.Node.Kind == cppscan.Member && name == "Callee" && callee != "":
			return theCallee, true
		case s.Node.Kind != cppscan.Call:
		case (name == "dyn_cast" || name == "isa") && s.Arg(0).One().Same(theCallee[0]):
			return castTo(s, callee, theCallee)
		case s.Receiver.One().Same(theCallee[0]) && name == "getNode":
			return theCallee, true
		case s.Receiver.One().Same(theCallee[0]) && name == "getOpcode":
			return flow.Named("ISD", callee[:len(callee)-len("SDNode")]), true
		case s.Receiver.One().Same(theCallee[0]) && name == "getSymbol":
			return flow.Text("a library function"), true
		case s.Receiver.One().Same(theCallee[0]):
			return flow.Values{{From: s, Node: s.Node}}, true
		}
		return nil, false
	}
	options.This, options.Args, options.Given = l.Class, args, firstOf(answer, options.Given, ordinaryFunction)
	options.EnterAt = func(call *flow.Step, f *cppscan.Function) bool {
		return call.When.IsSure() || flow.Small(f) || f.Result == "SDValue"
	}
	return flow.Walk(l.program, function, options)
}

// DirectCall returns what LowerCall creates for a call with no arguments. callee is as for WalkConvention.
func (t *Target) DirectCall(callee string) []Creation {
	return t.outcomes.Get(t, question{code: callee}, func() *Outcome {
		creations := t.callCreations(callee, nil)
		fork := forkOf(creations)
		if fork == nil {
			return &Outcome{Creates: creations}
		}
		// Both ways, as for two sizes of pointer, may make the same.
		way := func(truth bool) []Creation {
			return t.callCreations(callee, func(s *flow.Step) (flow.Values, bool) { return flow.Bool(truth), s.Node == fork })
		}
		one, other := way(true), way(false)
		for _, c := range one {
			if c.IsSure && slices.ContainsFunc(other, func(twin Creation) bool { return twin.IsSure && twin.Node == c.Node }) {
				creations = append(creations, c)
			}
		}
		return &Outcome{Creates: creations}
	}).Creates
}

func (t *Target) callCreations(callee string, given flow.Given) []Creation {
	trace := t.walkConvention("LowerCall", callee, false, flow.Options{Given: firstOf(given, t.Given()), Skip: (*cppscan.Node).IsLoop})
	if trace == nil {
		return nil
	}
	creations := CreationsIn(trace)
	return append(creations, withListedSymbols(trace, creations)...)
}

// forkOf returns the call in the one condition under which the first node is made, or nil.
func forkOf(creations []Creation) *cppscan.Node {
	if len(creations) == 0 || creations[0].IsSure {
		return nil
	}
	if when := creations[0].Call.When; when != nil && when.Outer.IsSure() && when.Node.Kind == cppscan.Call {
		return when.Node
	}
	return nil
}

// ReturnsValues reports whether LowerReturn looks at the values that it is given.
func (l *Lowering) ReturnsValues() bool {
	const values = 4
	return slices.ContainsFunc(l.Class.Methods("LowerReturn"), func(f *cppscan.Function) bool {
		return len(f.Params) <= values || l.program.Body(f).Mentions(f.Params[values].Name)
	})
}

// isWholeList reports whether an unknown value is a variable, or an ArrayRef that is made of one.
func isWholeList(v *flow.Value) bool {
	return v.From == nil || v.From.Frame.Program.Constructs(v.From.Node).Is("ArrayRef")
}

// withListedSymbols pairs the last target node of a call with the symbol that was put in a list of
// operands. A loop over the arguments adds to that list, so its elements are no longer known where the node is made.
func withListedSymbols(trace *flow.Trace, creations []Creation) []Creation {
	var found []Creation
	for i, step := range trace.Steps {
		if step.Node.Kind != cppscan.Var && step.Node.Ident() != "push_back" || !step.When.IsSure() {
			continue
		}
		for _, listed := range elementsOf(step.Arg(0)) {
			isListed := step.Node.Kind != cppscan.Var || step.Arg(0).All(flow.List)
			if !isListed || listed.From == nil || TargetSymbols[listed.From.Node.Ident()] == "" {
				continue
			}
			next := slices.IndexFunc(creations, func(c Creation) bool {
				return c.IsTarget() && c.Call.Arg(3).One().Kind == flow.Opaque && isWholeList(c.Call.Arg(3).One()) &&
					slices.Index(trace.Steps, c.Call) > i
			})
			if next >= 0 {
				call := creations[next]
				call.Operand, call.At, call.IsSure = TargetSymbols[listed.From.Node.Ident()], nameOfCallee(listed.From.Node), call.IsSure &&
					listed.isSure
				found = append(found, call)
			}
		}
	}
	return found
}
