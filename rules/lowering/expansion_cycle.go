package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var expansionCycle = &rules.Rule{
	ID:    "expansion-cycle",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Two operations are Expand, and each expands to the other",
		Finds: "`SELECT_CC` together with `SELECT` or `SETCC`, or `BR_CC` together with `BRCOND`, all `Expand` for the " +
			"widest integer type on every subtarget.",
		Stage:       rules.CodeGen,
		Consequence: "llc fails an assertion on the first comparison that needs them. Without assertions it hangs, or cannot select.",
		Says:        []string{"Cannot expand ISD::SELECT_CC when ISD::SELECT also needs to be expanded.", "Can't legalize BR_CC with legal condition!"},
		Cure:        "Keep one of the two `Legal`, with a pattern, or make it `Custom`.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "setOperationAction({ISD::SELECT, ISD::SELECT_CC}, MVT::i32, Expand);",
			Good: "setOperationAction(ISD::SELECT_CC, MVT::i32, Expand);",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, l := range lowering.Of(p.Backend) {
			actions := l.Actions()
			word := actions.Word()
			for _, pair := range []struct {
				op    string
				t     lowering.Type
				other string
			}{{"SELECT", word, "SELECT_CC"}, {"SETCC", word, "SELECT_CC"}, {"BRCOND", lowering.Other, "BR_CC"}} {
				first, firstKnown := actions.Final(pair.op, pair.t)
				second, secondKnown := actions.Final(pair.other, word)
				if word == "" || !firstKnown || !secondKnown || first.Action != lowering.Expand || second.Action != lowering.Expand {
					continue
				}
				if actions.Incomplete != nil {
					return actions.Incomplete
				}
				report(p, diag.Finding{
					Subject:     "ISD::" + pair.other,
					Message:     fmt.Sprintf("ISD::%s and ISD::%s are both Expand for %s, and each expands to the other", pair.op, pair.other, word),
					At:          diag.Label{Span: first.At},
					Related:     []diag.Label{{Span: second.At, Text: "also Expand"}},
					Consequence: "llc would fail an assertion, or hang, on the first program that needs either",
					Help:        "keep one of them Legal, with a pattern, or make it Custom",
				})
			}
		}
		return nil
	},
}
