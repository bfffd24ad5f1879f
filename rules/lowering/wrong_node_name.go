package lowering

import (
	"fmt"
	"strconv"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var wrongNodeName = &rules.Rule{
	ID:    "wrong-node-name",
	Level: diag.Note,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "getTargetNodeName omits a node, or gives it another name",
		Finds: "Nodes that the backend declares and creates, and that `getTargetNodeName` has no case for, in one finding; and each " +
			"case that returns another name. Nodes that come from `-gen-sd-node-info` are named by TableGen.",
		Stage:       rules.Silent,
		Consequence: "Debug dumps and `Cannot select` messages show a number, or the wrong name. The code is not affected.",
		Says:        []string{"<<Unknown Target Node #…>>"},
		Cure:        "Give each node a case that returns its own name.",
		Example: rules.Example{
			File: "MyISASelectionDAGInfo.h",
			Bad:  "namespace llvm::MyISAISD {\nenum NodeType : unsigned { CALL = ISD::BUILTIN_OP_END, RET_GLUE, HI, LO };\n}\n",
			Good: "#define GET_SDNODE_ENUM\n#include \"MyISAGenSDNodeInfo.inc\"\n",
		},
	},
	Run: func(p *rules.Pass) error {
		names, err := lowering.NamesOf(p.Backend)
		if err != nil {
			return err
		}
		for _, wrong := range names.Wrong {
			report(p, diag.Finding{
				Subject:     wrong.Node.String(),
				Message:     fmt.Sprintf("getTargetNodeName gives %s the name %q", wrong.Node, wrong.Says),
				At:          diag.Label{Span: wrong.SaysAt},
				Consequence: "dumps and error messages would show the wrong name",
				Help:        fmt.Sprintf("return %q", wrong.Node),
				Fix:         []diag.Edit{{Span: wrong.SaysAt, Text: strconv.Quote(wrong.Node.String())}},
			})
		}
		if len(names.Missing) == 0 {
			return nil
		}
		var missing []string
		for _, node := range names.Missing {
			missing = append(missing, node.String())
		}
		finding := diag.Finding{
			Subject:     strings.Join(missing, " "),
			Message:     "there is no getTargetNodeName to name " + rules.List(missing),
			At:          diag.Label{Span: names.Missing[0].Declared},
			Consequence: "dumps and error messages would show <<Unknown Target Node #…>>",
			Help:        "return each node's name from getTargetNodeName",
		}
		if names.Hook != nil {
			finding.Message, finding.At.Span = "getTargetNodeName has no case for "+rules.List(missing), names.Hook.NameSpan
		}
		report(p, finding)
		return nil
	},
}
