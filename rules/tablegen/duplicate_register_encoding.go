package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

var duplicateRegisterEncoding = &rules.Rule{
	ID:    "duplicate-register-encoding",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Two registers of a class have one HWEncoding",
		Finds: "Two registers that an encoded operand can be, and whose `HWEncoding` is the same or unset, when " +
			"`getMachineOpValue` reads it. Registers that overlap or have one asm name rightly share a number, and so do " +
			"the extra ones of a class in which every number is taken.",
		Stage:       rules.Silent,
		Consequence: "The assembly is right, and the object uses one register in place of the other.",
		Cure:        "Give each register its number in `HWEncoding`.",
		Example:     rules.Example{File: registersFile, Bad: "", Good: "let HWEncoding{3-0} = num;"},
	},
	Run: onRecords(emitter, func(m *isa.ISA, found *flaws) error {
		seen := map[*tdscan.Record]bool{}
		for _, class := range m.EncodedClasses() {
			for _, clash := range m.SameNumbers(class) {
				second := clash.Second
				if seen[second] {
					continue
				}
				seen[second] = true
				value, _ := isa.HWEncoding(second)
				finding := diag.Finding{
					Message:     fmt.Sprintf("%s has the same HWEncoding as %s, %d, and both are in %s", second.Name(), clash.First.Name(), value, class.Name()),
					At:          diag.Label{Span: second.Where("HWEncoding")},
					Related:     []diag.Label{{Span: clash.First.Span(), Text: "the first"}},
					Consequence: "llc would silently encode both as the same register",
					Help:        "give each register its own number",
				}
				if !m.Sets(second, "HWEncoding") {
					finding.Message = fmt.Sprintf("%s has no HWEncoding, so it is encoded as %s is", second.Name(), clash.First.Name())
					finding.At.Span, finding.Help = m.BaseOf(second, "Register"), "add `let HWEncoding = …;` with the register's number"
				}
				found.add(second, "", finding)
			}
		}
		return nil
	}),
}
