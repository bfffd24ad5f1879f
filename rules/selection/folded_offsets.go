package selection

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

// foldedOffset is a constant of the program that a ComplexPattern gives as a result, once isInt<N> or isUInt<N> has passed it.
type foldedOffset struct {
	result     int
	test       *flow.Step
	isReported bool
}

// foldedOffsets returns those of each ComplexPattern that has any.
func foldedOffsets(encodings *encoding.Set, set *patterns.Set) map[*tdscan.Record][]*foldedOffset {
	b, offsets := encodings.ISA.Backend, map[*tdscan.Record][]*foldedOffset{}
	selector, _ := lowering.SelectorOf(b) // other rules count that unknown
	if selector == nil {
		return nil
	}
	tests := map[*cppscan.Node]*foldedOffset{} // patterns may share a function
	for _, pattern := range set.ComplexPatterns {
		function := selector.FunctionOf(pattern)
		if function == nil {
			continue
		}
		resultAt := func(frame *flow.Frame, name *cppscan.Node) int {
			return slices.IndexFunc(function.Results, func(p cppscan.Param) bool { return p.Var == frame.Variable(name) })
		}
		setsAResult := func(call *flow.Step, _ *cppscan.Function) bool {
			return slices.ContainsFunc(call.Node.Args(), func(arg *cppscan.Node) bool { return resultAt(call.Frame, arg) >= 0 })
		}
		for _, step := range flow.Walk(cxx.Of(b), function.Function, flow.Options{EnterAt: setsAResult}).Steps {
			result := resultAt(step.Frame, step.Node.Child(0))
			made := step.Result.One()
			if step.Node.Kind != cppscan.Assign || result < 0 || !made.IsResultOf("getTargetConstant", "getSignedTargetConstant") {
				continue
			}
			for _, value := range made.From.Arg(0) {
				if test := onlyTestOf(value, step.When.And(value.When)); test != nil {
					tests[test.Node] = cmp.Or(tests[test.Node], &foldedOffset{result: result, test: test})
					offsets[pattern] = append(offsets[pattern], tests[test.Node])
				}
			}
		}
	}
	return offsets
}

// onlyTestOf returns the call of isInt<N> or isUInt<N> that a node's constant has passed, if nothing else is known of it.
// The offset from a frame index may be of any size, since eliminateFrameIndex sees to it.
func onlyTestOf(value *flow.Value, when *flow.Condition) *flow.Step {
	if !value.IsResultOf("getSExtValue", "getZExtValue") {
		return nil
	}
	isValue := func(v *flow.Value) bool {
		return v.Same(value) || v.IsResultOf("getSExtValue", "getZExtValue") && v.Origin().From.Receiver.One().Same(value.From.Receiver.One())
	}
	var test *flow.Step
	for condition := range when.All() {
		holds, _ := condition.Truth()
		switch subject := condition.Subject; {
		case subject == nil || subject.From == nil:
		case holds && subject.From.Node.Kind == cppscan.Call && slices.Contains(subject.From.Node.Child(0).Text.Args(), "FrameIndexSDNode"):
			return nil
		case holds && subject.From.TestedWidth() > 0 && isValue(subject.From.Arg(0).One()) && (test == nil || test == subject.From):
			test = subject.From
		case flow.Values{subject}.DependsOn(isValue):
			return nil
		}
	}
	return test
}

// checkOffset holds an offset to the field of its part of an operand. If C++ encodes the operand, the whole of that is the limit.
func checkOffset(encodings *encoding.Set, inst *td.Instruction, operand td.Operand, offset *foldedOffset, found *records.Findings) {
	parts := operand.Parts()
	if inst == nil || offset.isReported || offset.result >= len(parts) || len(encodings.For(inst)) != 1 {
		return
	}
	name := parts[offset.result].Name
	if offset.result < len(operand.PartNames) {
		name = operand.PartNames[offset.result]
	}
	width, holds := encodings.PlainWidth(inst, operand, name), "%d bits"
	if whole := encodings.For(inst)[0].FieldNamed(operand.Name); width == 0 && whole != nil && encodings.ISA.TypeOf(operand).HasEncoder {
		width, holds = bits.OnesCount64(whole.Used), "%d bits in all"
	}
	if width == 0 || offset.test.TestedWidth() <= width || isNamedByEncoder(encodings.ISA, inst.Record) {
		return
	}
	function := offset.test.Frame.Function.Name
	offset.isReported = true
	found.Report(diag.Finding{
		Subject: function,
		Level:   diag.Warning,
		Message: fmt.Sprintf("%s folds offsets of %d bits into $%s of %s, which holds "+holds, function, offset.test.TestedWidth(),
			operand.Name, inst.Name(), width),
		At:          diag.Label{Span: offset.test.Node.Child(0).Span},
		Related:     []diag.Label{{Span: inst.Span(), Text: "this has the field"}},
		Consequence: "llc would silently encode another offset",
		Help:        "test for the width of the field, and leave a larger offset in the base",
	})
}
