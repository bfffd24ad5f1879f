package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/machine"
	"backendlint/rules"
)

var wrongAddressParts = &rules.Rule{
	ID:    "wrong-address-parts",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The selector splits an address into a base and an offset that do not add up to it",
		Finds: "In the function of a `ComplexPattern` with two results: the whole address as the base, with an offset other than 0; " +
			"and after `isBaseWithConstantOffset`, the first operand as the base with a fixed offset, or the constant taken from the " +
			"first operand or as the base. Also an addition that is selected by hand for a frame index, with a constant other than 0.",
		Stage:       rules.Silent,
		Consequence: "Loads and stores go to another address, with no message.",
		Cure:        "Give the address and 0, or operand 0 of the sum and the constant that is its operand 1.",
		Example:     rules.Example{File: "MyISAISelDAGToDAG.cpp", Bad: "", Good: "      Displacement = Value;\n"},
	},
	Run: onInstructions(func(p *rules.Pass, all *machine.Instructions) error {
		checked := map[*cppscan.Function]bool{}
		for _, m := range all.ISAs {
			for _, pattern := range m.Own("ComplexPattern") {
				name, _ := pattern.Text("SelectFunc")
				if results, _ := pattern.Int("NumOperands"); results != 2 {
					continue
				}
				for _, function := range all.Program.Definitions(isa.LeadingName(name)) {
					checkAddressParts(p, all, function, checked)
				}
			}
		}
		eachBuild(all, func(b *machine.Build) bool { return checkSlotAddress(p, all, b) })
		return nil
	}),
}

func reportAddress(p *rules.Pass, function string, at source.Span, problem string) {
	if slices.ContainsFunc(p.Findings, func(f diag.Finding) bool { return f.At.Span == at }) { // in a helper, which was checked first
		return
	}
	report(p, diag.Finding{
		Subject:     function,
		Message:     function + " " + problem,
		At:          diag.Label{Span: at},
		Consequence: "the code would use another address, with no message",
		Help:        "make the base and the offset add up to the address",
	})
}

// checkAddressParts runs a function for an address that is some value plus a constant, and for one that is not. It goes on
// to the helpers that are given the address and both results.
func checkAddressParts(p *rules.Pass, all *machine.Instructions, function *cppscan.Function, checked map[*cppscan.Function]bool) {
	const constant = 8
	params := slices.DeleteFunc(slices.Clone(function.Params), func(param cppscan.Param) bool {
		return !all.Program.TypeOf(param.Var).Is("SDValue")
	})
	if len(params) != 3 || checked[function] || all.Reaches(function, "isBaseWithConstantOffset") == nil {
		return
	}
	checked[function] = true
	address, base, offset := params[0].Var, params[1].Var, params[2].Var
	for call := range all.Program.Body(function).OfKind(cppscan.Call) {
		var passed []*cppscan.Node
		for _, arg := range call.Args() {
			if all.Program.TypeOf(arg).Is("SDValue") {
				passed = append(passed, arg.Local)
			}
		}
		if call.Parent.Kind == cppscan.Return && slices.Equal(passed, []*cppscan.Node{address, base, offset}) {
			for _, helper := range all.Program.Targets(call, nil) {
				checkAddressParts(p, all, helper, checked)
			}
		}
	}
	// partOf returns which operand of the address a value is, -1 for the address itself, and else -2.
	partOf := func(v *flow.Value) int64 {
		if isParameter(v, address) {
			return -1
		} else if !v.IsResultOf("getOperand") || !isParameter(v.Origin().From.Receiver.One(), address) {
			return -2
		}
		if n, ok := v.Origin().From.Arg(0).Int(); ok {
			return n
		}
		return -2
	}
	for _, isSum := range []bool{false, true} {
		var misread *flow.Step
		trace := flow.Walk(all.Program, function, flow.Options{Enter: flow.Small, Given: func(step *flow.Step) (flow.Values, bool) {
			switch {
			case step.Calls("isBaseWithConstantOffset"):
				return flow.Bool(isSum), partOf(step.Arg(0).One()) == -1
			case step.Calls("SDValue::getOpcode", "SDNode::getOpcode") && partOf(step.Receiver.One()) == -1:
				return flow.Named("ISD", map[bool]string{true: "ADD", false: "LOAD"}[isSum]), true
			case step.Calls("getSExtValue", "getZExtValue") && isSum:
				part := partOf(step.Receiver.One())
				if (part == 0 || part > 1) && step.When.IsSure() {
					misread = step
				}
				return flow.Number(constant), part == 1
			}
			return flow.Number(0), step.Calls("dyn_cast") && partOf(step.Arg(0).One()) != 1 // it is no frame index or symbol
		}})
		if misread != nil {
			reportAddress(p, function.Name, misread.Node.Span, "takes the constant of a sum from another operand than its second")
			return
		}
		baseValue, offsetValue := lastAssigned(trace, base), lastAssigned(trace, offset)
		if trace.Incomplete != nil || trace.Result.Truth() != flow.Yes ||
			!offsetValue.IsResultOf("getTargetConstant", "getSignedTargetConstant") {
			continue
		}
		n, isKnown := offsetValue.Origin().From.Arg(0).Int()
		switch part := partOf(baseValue); {
		case part == -1 && isKnown && n != 0:
			reportAddress(p, function.Name, offsetValue.Span(), "gives the whole address as the base, and an offset as well")
		case part == 0 && isSum && isKnown && n == 0:
			reportAddress(p, function.Name, offsetValue.Span(), "takes the constant off the address, and gives an offset of 0")
		case part > 0 && isSum:
			reportAddress(p, function.Name, baseValue.Span(), "gives another operand of a sum than its first as the base")
		}
	}
}

// lastAssigned returns what a function is sure to leave in a parameter, or an Opaque value.
func lastAssigned(trace *flow.Trace, param *cppscan.Node) *flow.Value {
	for _, step := range slices.Backward(trace.Steps) {
		if assigns(step, param) && step.When.IsSure() {
			return step.Result.One()
		} else if assigns(step, param) || lends(step, param) && !step.Calls("dyn_cast") {
			break
		}
	}
	return &flow.Value{}
}

// checkSlotAddress reports a node for ISD::FrameIndex that adds a constant to the slot's address.
func checkSlotAddress(p *rules.Pass, all *machine.Instructions, b *machine.Build) bool {
	if b.Form != machine.MachineNode || len(b.Lists) != 1 || len(b.Lists[0].Explicit) != 2 ||
		b.Lists[0].Explicit[0].Kind != machine.FrameIndex {
		return false
	}
	offset := b.Lists[0].Explicit[1]
	n, isKnown := offset.Values.Int()
	if computation := all.ComputationOf(b.Desc); !isKnown || n == 0 || computation == nil || computation.Opcode != "ISD::ADD" {
		return false
	}
	reportAddress(p, b.Frame.Function.Name, offset.Node.Span,
		fmt.Sprintf("selects a frame index as %s, which adds %d to it", b.Desc.Name(), n))
	return true
}
