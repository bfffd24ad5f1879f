package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

var duplicateRegisterName = &rules.Rule{
	ID:    "duplicate-register-name",
	Level: diag.Error,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary: "Two registers have one asm name",
		Finds: "Two registers of a class that do not overlap and have the same `AsmName`. Any two, when `-gen-asm-matcher` " +
			"writes `MatchRegisterName` without `AllowDuplicateRegisterNames`.",
		Stage:       rules.Silent,
		Consequence: "The assembly names one register in place of the other. Only `-gen-asm-matcher` notices.",
		Says:        []string{"Had duplicate keys to match on"},
		Cure:        "Correct the name. For registers that rightly share one, set `AllowDuplicateRegisterNames` in the `AsmParser`.",
		Example:     rules.Example{File: registersFile, Bad: "MyISAReg<2, \"r1\">", Good: "MyISAReg<2, \"r2\">"},
	},
	Run: onRecords([]string{"gen-asm-writer", "gen-asm-matcher"}, func(m *isa.ISA, found *flaws) error {
		seen := map[*tdscan.Record]bool{}
		add := func(clashes []isa.Clash, consequence, help string) {
			for _, clash := range clashes {
				if text, _ := isa.AsmName(clash.Second); !seen[clash.Second] {
					seen[clash.Second] = true
					found.add(clash.Second, "", diag.Finding{
						Message:     fmt.Sprintf("%s has the same asm name as %s, %q", clash.Second.Name(), clash.First.Name(), text),
						At:          diag.Label{Span: clash.Second.Where("AsmName")},
						Related:     []diag.Label{{Span: clash.First.Span(), Text: "the first"}},
						Consequence: consequence,
						Help:        help,
					})
				}
			}
		}
		if m.MatchesRegistersByName() {
			add(isa.Clashes(m.Registers(), isa.AsmName, func(_, _ *tdscan.Record) bool { return true }), refused("Had duplicate keys to match on"),
				"correct the name, or set AllowDuplicateRegisterNames in the AsmParser")
		}
		for _, class := range m.PrintedClasses() {
			add(m.SameNames(class), "llc would silently print both as the same register", "correct the name")
		}
		return nil
	}),
}
