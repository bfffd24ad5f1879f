package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var missingNodeProperty = &rules.Rule{
	ID:    "missing-node-property",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The SDNode of a return or a call lacks SDNPHasChain or SDNPVariadic",
		Finds: "A node that `LowerReturn` or `LowerCall` creates with a chain, or with a register for each value, and whose `SDNode` " +
			"does not say so. An instruction that lists the convention's registers in `Uses` needs no `SDNPVariadic`.",
		Stage: rules.CodeGen,
		Consequence: "Without `SDNPHasChain`, llc crashes. Without `SDNPVariadic`, the instruction loses its registers, and the code " +
			"that computes return values or arguments is deleted with no message; an LLVM that checks nodes against " +
			"`-gen-sd-node-info` aborts instead.",
		Says: []string{"invalid node: …"},
		Cure: "Add the property to the `SDNode`.",
		Example: rules.Example{
			File: "MyISAInstrInfo.td",
			Bad:  "[SDNPHasChain, SDNPOptInGlue]>;\n\n// The upper",
			Good: "[SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;\n\n// The upper",
		},
	},
	Run: func(p *rules.Pass) error {
		missing, err := lowering.MissingProperties(p.Backend)
		for _, m := range missing {
			finding := diag.Finding{
				Subject:     m.Node.String(),
				Message:     fmt.Sprintf("the SDNode for %s lacks %s", m.Node, m.Property),
				At:          diag.Label{Span: m.Record.Span()},
				Related:     []diag.Label{{Span: m.Created.At, Text: "created with a chain"}},
				Consequence: "llc would crash",
				Help:        "add " + m.Property + " to its properties",
			}
			if m.Property == lowering.Variadic {
				finding.Related[0].Text = "created with a register for each value"
				finding.Consequence = "the values would look unused, and the code that computes them would be deleted"
			} else if !m.IsReturn {
				finding.Level = diag.Warning
			}
			report(p, finding)
		}
		return err
	},
}
