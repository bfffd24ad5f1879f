package lowering

import (
	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/rules"
)

var morphedNodeReplaced = &rules.Rule{
	ID:    "morphed-node-replaced",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary:     "ReplaceNode is given the node that SelectNodeTo has just changed in place",
		Finds:       "`ReplaceNode(N, X)` where `X` is the result of `SelectNodeTo(N, …)`, directly or through a local.",
		Stage:       rules.CodeGen,
		Consequence: "The node replaces itself and is deleted while it is in use. llc crashes or hangs, or fails an assertion.",
		Cure:        "Call `SelectNodeTo` alone, or give `ReplaceNode` a new node from `getMachineNode`.",
		Example: rules.Example{
			File: "MyISAISelDAGToDAG.cpp",
			Bad:  "    ReplaceNode(N, CurDAG->SelectNodeTo(N, MyISA::ADDI, MVT::i32, N->getOperand(0), N->getOperand(1)));\n    return;\n  }\n  default:",
			Good: "    return;\n  }\n  default:",
		},
	},
	Run: func(p *rules.Pass) error {
		p.SkipPartWithoutLLVM()
		program, walked := cxx.Of(p.Backend), map[*cppscan.Function]bool{}
		morphs := flow.GraphOf(p.Backend).To(program.CallsOf("SelectNodeTo")...)
		for _, call := range program.CallsOf("ReplaceNode") {
			function := call.Tree.Decl.Function()
			if function == nil || walked[function] || !morphs[function.Decl] || !flow.GraphOf(p.Backend).IsLive(function.Decl) {
				continue
			}
			walked[function] = true
			trace := flow.Walk(program, function, flow.Options{Enter: func(f *cppscan.Function) bool {
				return morphs[f.Decl] &&
					f.Result != "void" && f.Result != "bool"
			}})
			for step := range trace.Calls("ReplaceNode") {
				for _, replacement := range step.Arg(1) {
					if replacement.IsResultOf("SelectNodeTo") && replacement.Origin().From.Arg(0).One().Same(step.Arg(0).One()) {
						report(p, diag.Finding{
							Subject:     function.Name,
							Message:     function.Name + " replaces a node with what SelectNodeTo made of that very node",
							At:          diag.Label{Span: step.Node.Child(0).Span},
							Consequence: "llc would delete the node while it is in use, and crash",
							Help:        "call SelectNodeTo alone, or use getMachineNode",
						})
					}
				}
			}
		}
		return nil
	},
}
