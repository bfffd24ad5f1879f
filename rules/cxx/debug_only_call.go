package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/rules"
)

var debugOnlyCall = &rules.Rule{
	ID:    "debug-only-call",
	Level: diag.Warning,
	Doc: rules.Doc{
		Summary: "Code that is always compiled calls a dump() that release builds of LLVM lack",
		Finds: "A call of `dump` on one of LLVM's instructions, blocks, functions, nodes, operands, values or types, outside " +
			"`LLVM_DEBUG` and `#ifndef NDEBUG`, in a hook or in a function that such code calls.",
		Stage: rules.Link,
		Consequence: "It links with assertions on. A release build does not define these methods, unless it was configured with " +
			"`LLVM_ENABLE_DUMP`, as Debian's is.",
		Says:    []string{"undefined reference to `llvm::…::dump() const'", "undefined symbol: llvm::…::dump() const"},
		Cure:    "Put the call in `LLVM_DEBUG(…)`, or call `print(errs())`.",
		Example: rules.Example{File: "MyISAAsmPrinter.cpp", Bad: "  MI->dump();\n  MCInst Inst;\n", Good: "  MCInst Inst;\n"},
	},
	Run: func(pass *rules.Pass) error {
		if _, err := pass.Backend.NeedLLVM(); err != nil {
			return err
		}
		p := cxx.Of(pass.Backend)
		var findings []diag.Finding
		for _, call := range p.CallsOf("dump") {
			if class := p.ReceiverOfCall(call); class.DerivesFrom(dumpedForDebugging...) && !p.ObjectOf(call.Child(0)).IsOwn() &&
				flow.IsStatement(call) && isInEveryBuild(p, call, nil) {
				findings = append(findings, diag.Finding{
					Subject:     "dump",
					Message:     class.Name + "::dump is called outside LLVM_DEBUG, and a release build of LLVM does not define it",
					At:          diag.Label{Span: call.Span},
					Consequence: "without assertions or LLVM_ENABLE_DUMP, the link would fail: undefined reference to dump() const",
					Help:        "put the call in LLVM_DEBUG(…), or call print(errs())",
				})
			}
		}
		reportGrouped(pass, findings)
		return nil
	},
}

var dumpedForDebugging = []string{
	"MachineInstr", "MachineOperand", "MachineBasicBlock", "MachineFunction", "SDNode", "SDValue", "SelectionDAG", "MCInst", "MCOperand",
	"MCExpr", "llvm::Value", "llvm::Type", "llvm::Module",
}

// isInEveryBuild reports whether a node is compiled without assertions too, in a hook or in something that one is sure to name.
func isInEveryBuild(p *cxx.Program, node *cppscan.Node, seen []*cppscan.Decl) bool {
	decl := node.Tree.Decl
	if decl.Function() == nil || slices.Contains(seen, decl) || isGuarded(p, node) ||
		node.Enclosing(cppscan.Lambda) != nil && !isRunInLambda(p, node) {
		return false
	}
	function := p.Declaration(decl.Function())
	if function.IsVirtual() {
		return true
	}
	for use := range p.Uses(decl.Name) {
		if slices.Contains(p.ObjectsOf(use), function) && isInEveryBuild(p, use, append(seen, decl)) {
			return true
		}
	}
	return false
}

// isGuarded reports whether some build may leave a node out of its function.
func isGuarded(p *cxx.Program, node *cppscan.Node) bool {
	if node.Enclosing(cppscan.Debug) != nil || !p.IsCompiled(node.Span) || node.Is(cppscan.Expanded) {
		return true
	}
	for outer := node.Parent; outer != nil; outer = outer.Parent {
		if outer.Kind == cppscan.Call && (outer.Ident() == "assert" || p.IsMacro(outer.Ident(), node.Tree.Decl.File)) ||
			outer.Kind == cppscan.If && flow.Eval(p, outer.Child(0), flow.Options{Enter: flow.Small}).Truth() != flow.Maybe {
			return true
		}
	}
	return false
}

// isRunInLambda reports whether a function comes to a node in a lambda by calls that no build leaves out.
func isRunInLambda(p *cxx.Program, node *cppscan.Node) bool {
	return slices.ContainsFunc(flow.Walk(p, node.Tree.Decl.Function(), flow.Options{Enter: flow.None}).Steps, func(step *flow.Step) bool {
		if step.Node != node && step.Node != node.Parent {
			return false
		}
		call := step.Frame.Call
		for call != nil && call.Entered && !isGuarded(p, call.Node) {
			call = call.Frame.Call
		}
		return call == nil
	})
}
