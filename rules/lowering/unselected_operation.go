package lowering

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var unselectedOperation = &rules.Rule{
	ID:    "unselected-operation",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Operations are left Legal, and nothing selects them",
		Finds: "The operations that ordinary integer programs need, from `ADD` and `BR_CC` to `GlobalAddress`, `SMUL_LOHI` and " +
			"`VASTART`, that are `Legal` on every subtarget for the widest integer type, and that are the root of no pattern and " +
			"have no case in the selector. One finding lists them all. Operations are `Legal` unless the backend, or " +
			"`TargetLoweringBase.cpp` in a source tree, says otherwise.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first program that needs one of them.",
		Says:        []string{"Cannot select: …"},
		Cure:        "For each one, write a pattern, or set its action to `Expand` or `Custom`.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "setOperationAction(ISD::BR_CC, MVT::Other, Expand);",
			Good: "setOperationAction(ISD::BR_CC, MVT::i32, Expand);",
		},
	},
	Run: func(p *rules.Pass) error {
		gaps, err := lowering.Gaps(p.Backend)
		if len(gaps) == 0 {
			return err
		}
		dead, _ := lowering.DeadCases(p.Backend) // case-without-custom reports those
		for _, l := range lowering.Of(p.Backend) {
			own := slices.DeleteFunc(slices.Clone(gaps), func(gap lowering.Gap) bool {
				return gap.Owner != l || gap.IsOptional() || slices.ContainsFunc(dead, func(d lowering.DeadCase) bool { return d.Op == gap.Name })
			})
			if len(own) > 0 {
				report(p, describeGaps(own))
			}
		}
		return nil
	},
}

func describeGaps(gaps []lowering.Gap) diag.Finding {
	owner := gaps[0].Owner
	finding := diag.Finding{
		At:          diag.Label{Span: owner.Home(), Text: "operations are Legal until this says otherwise"},
		Consequence: "llc would abort on " + gaps[0].For + ": Cannot select",
	}
	var names, basic, settings []string
	for _, gap := range gaps {
		name, action := gap.Name, lowering.Custom
		if gap.Key == lowering.ByNarrow {
			name += " from " + string(gap.Type)
		}
		if gap.Expands {
			action = lowering.Expand
		}
		names = append(names, name)
		if gap.NeedsSelection() {
			basic = append(basic, name)
		} else {
			settings = append(settings, fmt.Sprintf("setOperationAction(ISD::%s, %s, %s); // for %s", gap.Name, gap.Type.Spelling(), action, gap.For))
		}
		if near, ok := gap.NearMiss(); ok {
			finding.Related = append(finding.Related, diag.Label{Span: near.At, Text: explainNearMiss(gap, near)})
		}
	}
	if len(settings) > 0 {
		settings = slices.Insert(settings, 0, "where the hardware has no such instruction, set the action:")
	}
	if len(basic) > 0 {
		settings = slices.Insert(settings, 0, "write a pattern, or a case in Select, for "+rules.List(basic))
	}
	finding.Help = strings.Join(settings, "\n")
	finding.Subject = strings.Join(names, ", ")
	finding.Message = fmt.Sprintf("nothing selects %s, which %s leaves Legal for %s", rules.List(names), owner.Class.Name, owner.Actions().Word())
	return finding
}

func explainNearMiss(gap lowering.Gap, near lowering.Setting) string {
	switch {
	case near.Type != gap.Type:
		return fmt.Sprintf("this is for %s, and LLVM looks it up by %s", near.Type, gap.Type)
	case near.Action == lowering.Expand:
		return "LLVM has no expansion for this, and leaves it as it is"
	}
	return "made Legal here"
}
