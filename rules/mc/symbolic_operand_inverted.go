package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/rules"
)

var symbolicOperandInverted = &rules.Rule{
	ID:    "symbolic-operand-inverted",
	Level: diag.Error,
	Rung:  rules.Disassembles,
	Doc: rules.Doc{
		Summary: "A decoder adds its operand when a symbol was added, and not otherwise",
		Finds: "A function that adds an immediate only when `tryAddingSymbolicOperand` returns true. That result means that the " +
			"operand is there already.",
		Stage:       rules.CodeGen,
		Consequence: "The instruction lacks an operand, so the printer shows garbage or crashes.",
		Says:        []string{"MCOperand…idx < size()"},
		Cure:        "Add the immediate when the call returns false.",
		Example: rules.Example{
			File: disassemblerFile,
			Bad:  "if (Decoder->tryAddingSymbolicOperand",
			Good: "if (!Decoder->tryAddingSymbolicOperand",
		},
	},
	Run: func(p *rules.Pass) error {
		program := cxx.Of(p.Backend)
		for _, call := range program.CallsOf("MCDisassembler::tryAddingSymbolicOperand") {
			function := call.Tree.Decl.Function()
			if function == nil {
				continue
			}
			added := func(isSymbolic bool) int {
				given := func(step *flow.Step) (flow.Values, bool) { return flow.Bool(isSymbolic), step.Node == call }
				return len(slices.Collect(flow.Walk(program, function, flow.Options{Given: given, Enter: flow.Small}).Calls("MCInst::addOperand")))
			}
			if added(true) > added(false) {
				report(p, diag.Finding{
					Subject:     function.Name,
					Message:     function.Name + " adds its operand only when tryAddingSymbolicOperand has added one",
					At:          diag.Label{Span: call.Child(0).Span},
					Consequence: "with no symbol the instruction would lack an operand, and the printer would read past its end",
					Help:        "negate the test",
				})
			}
		}
		return nil
	},
}
