package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
)

var duplicateDwarfNumber = &rules.Rule{
	ID:    "duplicate-dwarf-number",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "Two unrelated registers have one DWARF number",
		Finds: "Two registers with the same first number in `DwarfRegNum`. Registers that overlap, are halves of one, or are " +
			"two names for one, rightly share it. Pairs are not checked.",
		Stage:       rules.Silent,
		Consequence: "Unwind tables and debug information name one register in place of the other.",
		Cure:        "Give each register the number that the ABI gives it.",
		Example:     rules.Example{File: registersFile, Bad: "DwarfRegNum<[13]>;\ndef SP", Good: "DwarfRegNum<[14]>;\ndef SP"},
	},
	Run: onRecords(registerInfo, func(m *isa.ISA, found *flaws) error {
		found.concerns = always
		for _, clash := range m.SameDwarfNumbers() {
			value, _ := isa.DwarfNumber(clash.Second)
			found.add(clash.Second, "", diag.Finding{
				Message:     fmt.Sprintf("%s has the same DWARF number as %s, %d", clash.Second.Name(), clash.First.Name(), value),
				At:          diag.Label{Span: clash.Second.Where("DwarfNumbers")},
				Related:     []diag.Label{{Span: clash.First.Span(), Text: "the first"}},
				Consequence: "an unwinder or a debugger would take one for the other",
				Help:        "give each register the number that the ABI gives it",
			})
		}
		return nil
	}),
}
