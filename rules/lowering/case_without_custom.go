package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var caseWithoutCustom = &rules.Rule{
	ID:    "case-without-custom",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "LowerOperation has a case for an operation that is not Custom",
		Finds: "A case of `LowerOperation` that never runs, because no action makes its operation `Custom`, or a later action " +
			"undoes that. It is a warning when nothing else selects or expands the operation, and otherwise a note.",
		Stage:       rules.CodeGen,
		Consequence: "The operation reaches instruction selection as it is.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Call `setOperationAction` with `Custom` in the constructor, or remove the case.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  // Custom: LowerOperation rewrites it.\n",
			Good: "  // Custom: LowerOperation rewrites it.\n  setOperationAction(ISD::GlobalAddress, MVT::i32, Custom);\n",
		},
	},
	Run: func(p *rules.Pass) error {
		dead, err := lowering.DeadCases(p.Backend)
		if len(dead) == 0 {
			return err
		}
		gaps, _ := lowering.Gaps(p.Backend) // where that is unknown, the case is still dead
		for _, d := range dead {
			finding := diag.Finding{
				Level:   diag.Note,
				Subject: "ISD::" + d.Op,
				Message: fmt.Sprintf("LowerOperation has a case for ISD::%s, which is never Custom", d.Op),
				At:      diag.Label{Span: d.At, Text: "this never runs"},
				Help:    "make it Custom with setOperationAction, or remove the case",
			}
			if i := slices.IndexFunc(gaps, func(gap lowering.Gap) bool { return gap.Name == d.Op }); i >= 0 {
				finding.Level, finding.Consequence = diag.Warning, "llc would abort on "+gaps[i].For+": Cannot select"
				finding.Help = fmt.Sprintf("add `setOperationAction(ISD::%s, %s, Custom);` to the constructor", d.Op, gaps[i].Type.Spelling())
			}
			if d.Override.At.Valid() {
				finding.Related = []diag.Label{{Span: d.Custom.At, Text: "made Custom here"}, {Span: d.Override.At, Text: "and then " + string(d.Override.Action)}}
				finding.Help = "remove one of the two actions: the last one counts"
			}
			report(p, finding)
		}
		return nil
	},
}
