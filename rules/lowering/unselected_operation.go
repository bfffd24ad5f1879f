package lowering

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var unselectedOperation = &rules.Rule{
	ID:    "unselected-operation",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Operations are left Legal, and nothing selects them",
		Finds: "The operations that ordinary C needs, from `ADD` and `BR_CC` to `GlobalAddress`, `SMUL_LOHI` and `VASTART`, that are " +
			"`Legal` on some CPU, and that no pattern takes in general and `Select` has no case for. So too for floating-point types " +
			"with registers, each condition code, extending loads, truncating stores, and whatever an `Expand` leads to. One " +
			"finding lists the basic operations, and one the rest, for each set of CPUs. An operation that has a case in " +
			"`LowerOperation` is left to `case-without-custom`. `backendlint support` shows the rarer constructs too.",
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
		gaps, err := gapsOf(p.Backend)
		dead, _ := deadCases(p.Backend)
		var groups [][]*gap
		for _, g := range gaps {
			if g.isOptional || slices.ContainsFunc(dead, func(d deadCase) bool { return d.op == g.Op }) {
				continue
			}
			i := slices.IndexFunc(groups, func(group []*gap) bool {
				return group[0].owner == g.owner && group[0].isBasic == g.isBasic && slices.Equal(group[0].cpus, g.cpus)
			})
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			groups[i] = append(groups[i], g)
		}
		for _, group := range groups {
			report(p, describeGaps(group))
		}
		return err
	},
}

// orMatch names the fragment with which a pattern would take an extending load or a truncating store.
func orMatch(n lowering.Node) string {
	switch n.Key().Table {
	case lowering.Loads:
		return "; or match " + strings.ToLower(n.Mode) + string(n.From)
	case lowering.Stores:
		return "; or match truncstore" + string(n.From)
	}
	return ""
}

func describeGaps(gaps []*gap) diag.Finding {
	first := gaps[0]
	finding := diag.Finding{
		At:          diag.Label{Span: first.owner.Home(), Text: "operations are Legal until this says otherwise"},
		Consequence: "llc would abort on " + first.neededFor + ": Cannot select",
	}
	var needPatterns, help []string
	for _, g := range gaps {
		finding.Members = append(finding.Members, g.name)
		if line := legalize.Cure(g.Node); line == "" {
			needPatterns = append(needPatterns, g.name)
		} else if !slices.ContainsFunc(help, func(other string) bool { return strings.HasPrefix(other, line) }) {
			help = append(help, line+" // for "+g.neededFor+orMatch(g.Node))
		}
		if g.nearMiss.Span.Valid() {
			finding.Related = append(finding.Related, g.nearMiss)
			finding.Supersedes = append(finding.Supersedes, diag.Consequences{Rules: []string{ignoredAction.ID}, Within: g.nearMiss.Span})
		}
	}
	if len(help) > 0 {
		help = slices.Insert(help, 0, "where the hardware has no such instruction, set the action:")
	}
	if len(needPatterns) > 0 {
		help = slices.Insert(help, 0, "write a pattern, or a case in Select, for "+rules.List(needPatterns))
	}
	finding.Help, finding.Subject = strings.Join(help, "\n"), strings.Join(finding.Members, ", ")
	finding.Message = fmt.Sprintf("nothing selects %s, which %s leaves Legal", rules.List(finding.Members), first.owner.Class.Name)
	if first.isBasic {
		finding.Message += " for " + string(first.word)
	}
	if len(first.cpus) > 0 {
		finding.Message += " on " + cpuList(first.cpus)
		finding.Consequence = strings.Replace(finding.Consequence, "llc", "llc"+cpuFlag(first.cpus[0]), 1)
	}
	return finding
}
