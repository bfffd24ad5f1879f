package wiring

import (
	"fmt"
	"path/filepath"

	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/model/features"
	"backendlint/rules"
)

var wrongTableGenFlag = &rules.Rule{
	ID:    "wrong-tablegen-flag",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "An .inc file is generated as one thing and included as another",
		Finds: "An included file whose `tablegen()` line has no `-gen-…` flag, or one that agrees neither with the file's " +
			"customary name nor with the `GET_…` guards that it is included under.",
		Stage:       rules.Compile,
		Consequence: "The file holds other code than is expected, and the compiler's errors point away from CMake.",
		Says:        []string{"… was not declared in this scope"},
		Cure:        "Give the line the flag of the file's contents.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "DAGISel.inc -gen-fast-isel", Good: "DAGISel.inc -gen-dag-isel"},
	},
	Run: func(p *rules.Pass) error {
		for _, step := range build.Of(p.Backend).Steps {
			use, wanted := build.Misuse(p.Backend, step)
			if wanted == "" {
				continue
			}
			name := filepath.Base(step.Output.Name)
			finding := diag.Finding{
				Subject: name, Related: related(use.Span, "included here"), Help: "write -" + wanted,
				Message:     fmt.Sprintf("%s is generated with %s, and is used as the output of -%s", name, step.Action.Text, wanted),
				At:          diag.Label{Span: step.Action.Span},
				Consequence: "the compiler would stop at the first name that the file should have declared",
				Fix:         step.Action.Replace("-" + wanted),
			}
			if step.Action.Text == "" {
				finding.Message, finding.At.Span = name+" is generated with no -gen flag", step.Output.Word.Span
				finding.Fix = step.Output.Word.Replace(step.Output.Word.Text + " -" + wanted)
			} else if llvm := p.Backend.LLVM; llvm != nil {
				if known, err := features.TableGenOf(llvm).HasOption(step.Generator()); err == nil && !known {
					continue // unknown-tablegen-flag's
				}
			}
			reportAt(p, step.Call, finding)
		}
		return nil
	},
}
