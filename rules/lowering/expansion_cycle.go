package lowering

import (
	"fmt"
	"slices"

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
		Says: []string{"Cannot expand ISD::SELECT_CC when ISD::SELECT also needs to be expanded.",
			"Can't legalize BR_CC with legal condition!"},
		Cure: "Keep one of the two `Legal`, with a pattern, or make it `Custom`.",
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
			for _, pair := range [][2]lowering.Key{
				{{Op: "SELECT", Type: word}, {Op: "SELECT_CC", Type: word}},
				{{Op: "SETCC", Type: word}, {Op: "SELECT_CC", Type: word}},
				{{Op: "BRCOND", Type: lowering.Other}, {Op: "BR_CC", Type: word}},
			} {
				first, second := alwaysExpands(actions, pair[0]), alwaysExpands(actions, pair[1])
				if first == nil || second == nil {
					continue
				} else if actions.Incomplete != nil {
					return actions.Incomplete
				}
				report(p, diag.Finding{
					Subject:     "ISD::" + pair[1].Op,
					Message:     fmt.Sprintf("ISD::%s and ISD::%s are both Expand for %s, and each expands to the other", pair[0].Op, pair[1].Op, word),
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

// alwaysExpands returns the last setting of a cell, if that is Expand on every subtarget.
func alwaysExpands(actions *lowering.Actions, key lowering.Key) *lowering.Setting {
	settings, isDecided := actions.Deciding(key)
	if !isDecided || slices.ContainsFunc(settings, func(s *lowering.Setting) bool { return s.Action != lowering.Expand }) {
		return nil
	}
	return settings[0]
}
