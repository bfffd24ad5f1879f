package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/code"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingInitAsmInfo = &rules.Rule{
	ID:    "missing-init-asm-info",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary:     "The target machine's constructor does not call initAsmInfo",
		Finds:       "A target machine that uses LLVM's code generator, and whose constructor never reaches `initAsmInfo()`.",
		Stage:       rules.StartUp,
		Consequence: "The MC objects are never created, so llc stops at an assertion or crashes.",
		Says:        []string{"No MCAsmInfo", "Segmentation fault"},
		Cure:        "Call `initAsmInfo();` in the constructor.",
		Example:     rules.Example{File: "MyISATargetMachine.cpp", Bad: "", Good: "initAsmInfo();"},
	},
	Run: func(p *rules.Pass) error {
		for _, machine := range code.Of(p.Backend).Leaves(startup.Machines(p.Backend)) {
			if !startup.UsesCodeGen(p.Backend, machine) {
				continue
			}
			constructor, err := startup.SkipsInitAsmInfo(p.Backend, machine)
			if err != nil {
				return err
			}
			if constructor != nil {
				p.Report(diag.Finding{
					Subject:     constructor.Name,
					Message:     "the constructor of " + constructor.Name + " never calls initAsmInfo()",
					At:          diag.Label{Span: constructor.NameSpan},
					Consequence: "llc would crash or, with assertions, abort: No MCAsmInfo",
					Help:        "call `initAsmInfo();` at the end of the constructor",
					Fix:         startup.AppendStatement(constructor, "initAsmInfo();"),
				})
			}
		}
		return nil
	},
}
