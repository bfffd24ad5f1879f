package lowering

import (
	"fmt"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingLoweringHook = &rules.Rule{
	ID:    "missing-lowering-hook",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "TargetLowering does not lower arguments, returns or calls",
		Finds: "In a backend that has a `SelectionDAGISel`, a `TargetLowering` that does not override `LowerFormalArguments`, " +
			"`LowerReturn` or `LowerCall`. One finding lists them all. Without `LowerCall` alone it is a warning, since " +
			"functions that call nothing still compile; so it is in a backend that also has GlobalISel.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first function, or on the first call. Without assertions it crashes with no message.",
		Says:        []string{"Not Implemented"},
		Cure:        "Override the hook.",
		Example: rules.Example{
			File: "MyISAISelLowering.h",
			Bad:  "class MyISASubtarget;\n\nclass MyISAFastLowering : public TargetLowering {};",
			Good: "class MyISASubtarget;",
		},
	},
	Run: func(p *rules.Pass) error {
		if !startup.HasSelectionDAG(p.Backend) {
			return nil
		}
		for _, l := range lowering.Of(p.Backend) {
			var missing []string
			for _, hook := range []string{"LowerFormalArguments", "LowerReturn", "LowerCall"} {
				if lacks, err := lowering.Lacks(p.Backend, l.Class, hook); err != nil {
					p.Skip(err)
				} else if lacks {
					missing = append(missing, hook)
				}
			}
			if len(missing) == 0 {
				continue
			}
			finding := diag.Finding{
				Subject:     l.Class.Name + " " + strings.Join(missing, " "),
				Message:     fmt.Sprintf("%s does not override %s", l.Class.Name, rules.List(missing)),
				At:          diag.Label{Span: l.Class.Span()},
				Consequence: "llc would abort on any function: Not Implemented",
				Help:        "override " + rules.List(missing) + ", as declared in llvm/CodeGen/TargetLowering.h",
			}
			if missing[0] == "LowerCall" {
				finding.Level, finding.Consequence = diag.Warning, "llc would abort on any call: Not Implemented"
			} else if lowering.HasGlobalISel(p.Backend) {
				finding.Level, finding.Consequence = diag.Warning, "llc would abort unless GlobalISel selects the function: Not Implemented"
			}
			report(p, finding)
		}
		return nil
	},
}
