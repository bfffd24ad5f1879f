package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/code"
	"backendlint/model/startup"
	"backendlint/rules"
)

var picWithoutSupport = &rules.Rule{
	ID:    "pic-without-support",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The default relocation model is PIC, and lowering ignores it",
		Finds: "A target machine that takes `Reloc::PIC_` when the user names no model, in a backend that lowers globals to addresses " +
			"and never asks which model is in force. Addresses that go through a GOT, or are always relative to the PC or to a section, " +
			"count as support. A virtual ISA, which allocates no registers, has no such addresses.",
		Stage:       rules.Silent,
		Consequence: "There is no message. Globals get the same absolute addresses as in static code, which are wrong in a shared library or a PIE.",
		Cure:        "Default to `Reloc::Static` until lowering tests `isPositionIndependent()`.",
		Example:     rules.Example{File: "MyISATargetMachine.cpp", Bad: "return RM.value_or(Reloc::PIC_);", Good: "return RM.value_or(Reloc::Static);"},
	},
	Run: func(p *rules.Pass) error {
		b := p.Backend
		if !code.Of(b).Mentions("PIC_") {
			return nil
		}
		lowering, lowersGlobals := startup.GlobalLowering(b)
		if !lowersGlobals || startup.SupportsPIC(b) {
			return nil
		}
		for _, model := range startup.DefaultRelocModels(b) {
			if model.Text != "PIC_" {
				continue
			}
			if err := code.Of(b).Damaged(); err != nil {
				return err
			}
			p.Report(diag.Finding{
				Subject:     "default relocation model",
				Message:     b.Name + " defaults to Reloc::PIC_, and nothing in its lowering depends on the relocation model",
				At:          diag.Label{Span: model.At, Text: "the default"},
				Related:     []diag.Label{{Span: lowering, Text: "globals become absolute addresses here, whatever the model"}},
				Consequence: "nothing would be said: globals would get the same absolute addresses as in static code",
				Help:        "default to Reloc::Static, or lower addresses through a GOT or the PC when isPositionIndependent()",
			})
		}
		return nil
	},
}
