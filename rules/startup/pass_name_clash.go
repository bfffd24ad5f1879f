package startup

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/startup"
	"backendlint/rules"
)

var passNameClash = &rules.Rule{
	ID:    "pass-name-clash",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary:     "A pass has the name of a command-line option",
		Finds:       "A pass that an initializer registers, and whose name is also that of one of the backend's `cl::opt`s.",
		Stage:       rules.StartUp,
		Consequence: "`opt` makes an option of every registered pass, so it aborts as it starts, for every target.",
		Says:        []string{"Option '…' registered more than once!"},
		Cure:        "Rename the option or the pass.",
		Example: rules.Example{
			File: "MyISAExpandPseudo.cpp",
			Bad:  "using namespace llvm;\nstatic cl::opt<bool> Enable(\"myisa-expand-pseudo\");",
			Good: "using namespace llvm;",
		},
	},
	Run: func(p *rules.Pass) error {
		options := startup.Options(p.Backend)
		for _, pass := range startup.Passes(p.Backend) {
			if option, ok := options[pass.Argument]; ok && startup.IsInitializedAtStart(p.Backend, pass) {
				p.Report(diag.Finding{
					Subject:     pass.Argument,
					Message:     fmt.Sprintf("%q names both an option and the pass %s", pass.Argument, pass.Class),
					At:          diag.Label{Span: option, Text: "the option"},
					Related:     []diag.Label{{Span: pass.Span, Text: "the pass"}},
					Consequence: fmt.Sprintf("opt would abort: Option '%s' registered more than once!", pass.Argument),
					Help:        fmt.Sprintf("rename the option, for instance to \"enable-%s\"", pass.Argument),
				})
			}
		}
		return nil
	},
}
