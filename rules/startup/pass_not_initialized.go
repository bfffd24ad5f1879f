package startup

import (
	"cmp"
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/code"
	"backendlint/model/startup"
	"backendlint/rules"
)

var passNotInitialized = &rules.Rule{
	ID:    "pass-not-initialized",
	Level: diag.Note,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary:     "A pass is never entered in the pass registry",
		Finds:       "An `INITIALIZE_PASS` whose `initialize…Pass` function nothing in the backend calls.",
		Stage:       rules.StartUp,
		Consequence: "The pass runs, but `-run-pass`, `-stop-after` and `-print-after` do not know its name.",
		Says:        []string{"pass is not registered", "run-pass … is not registered"},
		Cure:        "Call it from `LLVMInitialize<T>Target`.",
		Example:     rules.Example{File: "MyISATargetMachine.cpp", Bad: "", Good: "initializeMyISAExpandPseudoPass(PR);"},
	},
	Run: func(p *rules.Pass) error {
		for _, pass := range startup.Passes(p.Backend) {
			if startup.IsInitialized(p.Backend, pass) {
				continue
			}
			if err := code.Of(p.Backend).Damaged(); err != nil {
				return err
			}
			p.Report(diag.Finding{
				Subject:     pass.Class,
				Message:     pass.Initializer() + " is never called",
				At:          diag.Label{Span: pass.Span, Text: "this defines it"},
				Consequence: fmt.Sprintf("llc -stop-after=%[1]s would say: \"%[1]s\" pass is not registered.", cmp.Or(pass.Argument, "NAME")),
				Help:        fmt.Sprintf("call `%s(*PassRegistry::getPassRegistry());` in LLVMInitialize%sTarget", pass.Initializer(), p.Backend.Name),
			})
		}
		return nil
	},
}
