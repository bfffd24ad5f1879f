package lowering

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var globalOffsetDropped = &rules.Rule{
	ID:    "global-offset-dropped",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Lowering drops the offset of a global, which LLVM has folded into it",
		Finds: "A `Custom` `GlobalAddress` whose lowering never reads `getOffset()` and passes no offset to " +
			"`getTargetGlobalAddress`, in a `TargetLowering` that does not override `isOffsetFoldingLegal`.",
		Stage:       rules.Silent,
		Consequence: "The address of `g[2]`, or of a field of `g`, becomes that of `g`.",
		Cure:        "Pass the node's offset on, or return false from `isOffsetFoldingLegal`.",
		Example:     rules.Example{File: "MyISAISelLowering.cpp", Bad: "0, Half);\n  if (auto *B", Good: "G->getOffset(), Half);\n  if (auto *B"},
	},
	Run: func(p *rules.Pass) error {
		for _, l := range lowering.Of(p.Backend) {
			if l.Overrides("isOffsetFoldingLegal") || !customOperations(l.Actions())["GlobalAddress"] {
				continue
			}
			node := lowering.Node{Op: "GlobalAddress", Operand: lowering.AnyOperand}
			outcome := l.Operation.Run(node, nil, func(*cppscan.Function) bool { return true })
			if outcome.Unknown != nil {
				p.Skip(outcome.Unknown)
				continue
			}
			calls := slices.Collect(outcome.Calls("getTargetGlobalAddress"))
			if len(calls) == 0 || len(slices.Collect(outcome.Calls("getOffset"))) > 0 || slices.ContainsFunc(calls, passesOffset) ||
				len(cxx.Of(p.Backend).Definitions("isOffsetFoldingLegal")) > 0 || mayForcePIC(cxx.Of(p.Backend)) {
				continue
			}
			report(p, diag.Finding{
				Subject:     "ISD::GlobalAddress",
				Message:     "the lowering of GlobalAddress never reads getOffset(), and isOffsetFoldingLegal lets LLVM fold one in",
				At:          diag.Label{Span: calls[0].Node.Child(0).Span, Text: "the offset is lost here"},
				Consequence: "llc would silently give the address of g for that of g[2]",
				Help:        "pass the node's getOffset(), or override isOffsetFoldingLegal to return false",
			})
		}
		return nil
	},
}

func passesOffset(call *flow.Step) bool {
	const offsetArgument = 3
	offset, isKnown := call.Arg(offsetArgument).Int()
	return len(call.Args) > offsetArgument && (!isKnown || offset != 0)
}

// mayForcePIC reports whether the TargetMachine chooses position-independent code, in which LLVM folds no offset.
func mayForcePIC(p *cxx.Program) bool {
	for use := range p.Uses("PIC_") {
		if !lowering.IsTested(use) && p.ClassOf(use.Tree.Decl).DerivesFrom("TargetMachine") {
			return true
		}
	}
	return false
}
