package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var unselectedNode = &rules.Rule{
	ID:    "unselected-node",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A target node is created, and nothing selects it",
		Finds: "A node such as `MyISAISD::CALL`, or the `CALLSEQ_START` and `CALLSEQ_END` around a call, that the backend creates, " +
			"that no pattern holds, that the selector's C++ never names, and that the combiner and `LowerOperation` have no case for. " +
			"It is an error when it is the only node that `LowerReturn` creates.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first program that leads to the node.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Match the node in an instruction's pattern or a `Pat`, or give it a case in `Select`.",
		Example:     rules.Example{File: "MyISAInstrInfo.td", Bad: `"ret", []>`, Good: `"ret", [(MyISARet)]>`},
	},
	Run: func(p *rules.Pass) error {
		nodes, err := lowering.UnselectedNodes(p.Backend)
		for _, node := range nodes {
			finding := diag.Finding{
				Subject:     node.Name,
				Message:     fmt.Sprintf("%s creates %s, which no pattern matches and Select has no case for", node.Created.In.Name, node.Name),
				At:          diag.Label{Span: node.Created.At},
				Consequence: "llc would abort on the first program that leads here: Cannot select",
				Help:        fmt.Sprintf("define an SDNode<%q, …>, and use it in an instruction's pattern", node.Name),
			}
			if node.Record.Valid() {
				finding.Related = []diag.Label{{Span: node.Record, Text: "no pattern uses this"}}
				finding.Help = "use " + node.Record.Text() + " in an instruction's pattern, or in a Pat"
			}
			if node.EndsEveryFunction {
				finding.Level, finding.Consequence = diag.Error, "llc would abort on any function that returns: Cannot select"
			}
			report(p, finding)
		}
		return err
	},
}
