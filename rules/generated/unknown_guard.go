package generated

import (
	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var unknownGuard = &rules.Rule{
	ID:    "unknown-guard",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A GET_ macro selects nothing in the generated file that follows it",
		Finds: "A guard that is misspelt, that belongs to another generated file, or that this LLVM's TableGen does not write. " +
			"It is an error when it stands in the place of a section that is needed, and otherwise a note.",
		Stage:       rules.Compile,
		Consequence: "The section that was meant is left out, so the compiler does not know its names or the linker does not find them.",
		Says:        lackOfSection,
		Cure:        "Spell the guard as the generated file does, or remove it.",
		Example:     rules.Example{File: "MyISAInstrInfo.h", Bad: "GET_INSTR_INFO_HEADER", Good: "GET_INSTRINFO_HEADER"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		guards := m.Guards()
		for _, missing := range guards.Missing {
			stray := missing.Stray
			if stray == nil {
				continue
			}
			finding := describeStray(*stray)
			finding.Message += ", so it leaves out " + missing.Holds
			finding.Related = []diag.Label{{Span: missing.Need, Text: "needed here"}}
			finding.Consequence = consequenceOf(missing)
			if stray.Guard() == missing.Guard {
				finding.Help = "include \"" + missing.File + "\" after it"
			} else {
				finding.Help = "write `" + missing.Guard + "`"
				finding.Fix = []diag.Edit{{Span: stray.Macro.NameSpan, Text: missing.Guard}}
			}
			p.Report(finding)
		}
		for _, idle := range guards.Idle {
			finding := describeStray(idle)
			finding.Level, finding.Consequence, finding.Help = diag.Note, "it selects nothing", "remove it"
			p.Report(finding)
		}
		return guards.Unknown
	}),
}

func describeStray(stray generated.Request) diag.Finding {
	return diag.Finding{
		Subject: stray.Path + " " + stray.Guard(),
		Message: stray.Path + " has no guard " + stray.Guard(),
		At:      diag.Label{Span: stray.Macro.NameSpan},
	}
}
