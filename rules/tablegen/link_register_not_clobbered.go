package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var linkRegisterNotClobbered = &rules.Rule{
	ID:    "link-register-not-clobbered",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A call does not clobber the link register",
		Finds: "A selected call whose `Defs` lack the return address register of `Init…MCRegisterInfo`, when that register is " +
			"callee-saved and so survives the call's mask. A backend whose `determineCalleeSaves` saves the register, and " +
			"none of whose calls define it, is let pass.",
		Stage:       rules.Silent,
		Consequence: "The caller never saves its own return address, so it returns to itself.",
		Cure:        "Add the register to the call's `Defs`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let isCall = 1, Uses = [SP] in {",
			Good: "let isCall = 1, Defs = [LR], Uses = [SP] in {",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		link, calls := m.CallsThatKeepLink()
		for _, call := range calls {
			found.Add(call.Record, link.Name(), diag.Finding{
				Message:     "the call " + call.Name() + " does not have the link register " + link.Name() + " in its Defs",
				At:          diag.Label{Span: m.FlagPlace(call.Record, "Defs")},
				Consequence: "llc would silently never save " + link.Name() + ", so a function that calls would return to itself",
				Help:        "add " + link.Name() + " to its Defs",
			})
		}
		return nil
	}),
}
