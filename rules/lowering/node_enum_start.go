package lowering

import (
	"fmt"

	"backendlint/cppscan"
	"backendlint/internal/diag"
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
		for _, start := range lowering.NodesOf(p.Backend).BadStarts(p.Backend) {
			report(p, diag.Finding{
				Subject:     start.Scope,
				Message:     fmt.Sprintf("the enum of %s nodes does not start at %s", start.Scope, start.Want),
				At:          diag.Label{Span: start.First.Span, Text: "this number belongs to another node"},
				Consequence: "llc would take these nodes for others, and crash or select the wrong instruction",
				Help:        fmt.Sprintf("write `%s = %s`", start.First.Name, start.Want),
				Fix:         []diag.Edit{startAt(start.First, start.Want)},
			})
		}
		return nil
	},
}

// startAt gives an enumerator a value, in place of the one that it may have.
func startAt(first cppscan.Enumerator, value string) diag.Edit {
	if first.Value != nil {
		return diag.Edit{Span: first.Value.Span, Text: value}
	}
	return diag.Edit{Span: first.Span.After(), Text: " = " + value}
}
