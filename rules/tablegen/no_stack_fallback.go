package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var noStackFallback = &rules.Rule{
	ID:    "no-stack-fallback",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A calling convention has no place for arguments once its registers run out",
		Finds: "A convention that the C++ passes by name to `AnalyzeFormalArguments`, and in which a " +
			"type that goes in registers reaches no stack slot and no custom code.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first function with more arguments than registers.",
		Says:        []string{"unable to allocate function argument", "has unhandled type"},
		Cure:        "End the convention with `CCAssignToStack<size, align>`.",
		Example:     rules.Example{File: conventionsFile, Bad: "R4]>>>", Good: "R4]>>>,\n  CCAssignToStack<4, 4>"},
	},
	Run: records.Check(conventions, func(m *isa.ISA, found *records.Findings) error {
		for _, convention := range m.Own("CallingConv") {
			if !m.PlacesArguments(convention) {
				continue
			}
			if types := isa.WithoutStackSlot(convention); len(types) > 0 {
				which := "its"
				if types[0] != nil {
					which = rules.List(isa.Labels(types))
				}
				found.Add(convention, "", diag.Finding{
					Message:     convention.Name() + " has no stack slot for " + which + " arguments once its registers run out",
					At:          diag.Label{Span: convention.Span()},
					Consequence: "llc would abort on a function with more arguments: unable to allocate function argument",
					Help:        "end it with `CCAssignToStack<size, align>`",
				})
			}
		}
		return nil
	}),
}
