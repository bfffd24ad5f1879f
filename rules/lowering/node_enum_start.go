package lowering

import (
	"fmt"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var nodeEnumStart = &rules.Rule{
	ID:    "node-enum-start",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The enum of target nodes takes numbers that other nodes have",
		Finds: "An enum of nodes that the backend creates, in a namespace such as `MyISAISD`, that starts at zero in place of " +
			"`ISD::BUILTIN_OP_END`. Beside `-gen-sd-node-info`, one that does not start at `GENERATED_OPCODE_END`.",
		Stage:       rules.CodeGen,
		Consequence: "LLVM takes each node for another one. llc crashes, usually with no message, or selects the wrong instruction.",
		Cure:        "Start the enum with `FIRST_NUMBER = ISD::BUILTIN_OP_END`, or after the generated nodes.",
		Example: rules.Example{
			File: "MyISASelectionDAGInfo.h",
			Bad:  "namespace llvm::MyISAISD {\nenum NodeType : unsigned { CALL, RET_GLUE, HI, LO };\n}\n",
			Good: "#define GET_SDNODE_ENUM\n#include \"MyISAGenSDNodeInfo.inc\"\n",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, enum := range lowering.NodeEnums(p.Backend) {
			if len(enum.Enumerators) == 0 || enum.Partial {
				continue
			}
			first, want := enum.Enumerators[0], "ISD::BUILTIN_OP_END"
			start := flow.Number(0)
			if first.Value != nil {
				start = flow.Eval(cxx.Of(p.Backend), first.Value, flow.Options{})
			}
			isBad := start.One().Kind == flow.Int && start[0].Int < fewestOpcodes && (first.Value == nil || first.Value.Kind == cppscan.Number)
			if lowering.GeneratesNodes(p.Backend) {
				want, isBad = "GENERATED_OPCODE_END", isBad || start.One().Is("ISD", "BUILTIN_OP_END")
			}
			if isBad && createsFromFirstRun(enum) {
				report(p, diag.Finding{
					Subject:     enum.Scope,
					Message:     fmt.Sprintf("the enum of %s nodes does not start at %s", enum.Scope, want),
					At:          diag.Label{Span: first.Span, Text: "this number belongs to another node"},
					Consequence: "llc would take these nodes for others, and crash or select the wrong instruction",
					Help:        fmt.Sprintf("write `%s = %s`", first.Name, want),
					Fix:         []diag.Edit{startAt(first, want)},
				})
			}
		}
		return nil
	},
}

// fewestOpcodes is fewer than any LLVM has of its own.
const fewestOpcodes = 200

// createsFromFirstRun reports whether a node is created that counts on from the first enumerator.
func createsFromFirstRun(enum lowering.NodeEnum) bool {
	for i, node := range enum.Nodes {
		if i > 0 && enum.Enumerators[i].Value != nil {
			break
		}
		if len(node.Creations()) > 0 {
			return true
		}
	}
	return false
}

// startAt gives an enumerator a value, in place of the one that it may have.
func startAt(first cppscan.Enumerator, value string) diag.Edit {
	if first.Value != nil {
		return diag.Edit{Span: first.Value.Span, Text: value}
	}
	return diag.Edit{Span: first.Span.After(), Text: " = " + value}
}
