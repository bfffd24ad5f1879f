package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingNullStreamer = &rules.Rule{
	ID:    "missing-null-streamer",
	Level: diag.Warning,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary:     "The assembly printer uses a target streamer that null output lacks",
		Finds:       "An `AsmPrinter` that dereferences `getTargetStreamer()` and never tests it, in a backend that does not call `RegisterNullTargetStreamer`.",
		Stage:       rules.CodeGen,
		Consequence: "`llc -filetype=null` and `clang -emit-codegen-only` crash when they reach that line.",
		Says:        []string{"Segmentation fault"},
		Cure:        "Register a target streamer that does nothing with `TargetRegistry::RegisterNullTargetStreamer`.",
		Example: rules.Example{
			File: "MyISAAsmPrinter.cpp",
			Bad:  "OutStreamer->getTargetStreamer()->finish();\n  EmitToStreamer(*OutStreamer, Inst);",
			Good: "EmitToStreamer(*OutStreamer, Inst);",
		},
	},
	Run: func(p *rules.Pass) error {
		registry := startup.RegistryOf(p.Backend)
		if registry.Has(startup.NullTargetStreamer) {
			return nil
		}
		use, found := startup.StreamerDereference(p.Backend)
		if !found {
			return nil
		}
		if err := registry.MayHide(startup.NullTargetStreamer); err != nil {
			return err
		}
		p.Report(diag.Finding{
			Subject:     startup.NullTargetStreamer.Function(),
			Message:     "the target streamer is dereferenced, and RegisterNullTargetStreamer is never called",
			At:          diag.Label{Span: use, Text: "null under -filetype=null"},
			Consequence: "llc -filetype=null would crash here",
			Help:        "call TargetRegistry::RegisterNullTargetStreamer with a streamer that does nothing",
		})
		return nil
	},
}
