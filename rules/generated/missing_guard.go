package generated

import (
	"cmp"

	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var missingGuard = &rules.Rule{
	ID:    "missing-guard",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "Code needs a section of a generated file that it never asks for",
		Finds: "A class, enum, function or table of a generated `.inc` file that is used, while no `#define GET_…` selects it or no " +
			"`#include` brings it in. A declaration has to reach each source that uses it; a definition, any one source. " +
			"Only guards that this LLVM's TableGen writes are asked for.",
		Stage:       rules.Compile,
		Consequence: "The compiler does not know the name, or the linker does not find its definition.",
		Says:        lackOfSection,
		Cure:        "Define the guard on the line before the `#include`, or include the header that does.",
		Example:     rules.Example{File: "MCTargetDesc/MyISAMCTargetDesc.cpp", Bad: "", Good: "#define GET_REGINFO_MC_DESC"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		all, unknown := missingSections(p.Backend)
		for _, missing := range all {
			if missing.misspelt == nil {
				p.Report(describeMissing(m, missing))
			}
		}
		return unknown
	}),
}

func describeMissing(m *generated.Model, missing *missingSection) diag.Finding {
	who, file := m.Backend.Rel(missing.unit.Source.Source.Path)+" never", missing.fileName()
	if missing.atLink {
		who = "no source"
	}
	finding := diag.Finding{
		Subject:     file + " " + cmp.Or(missing.Guard, "include"),
		Message:     who + " asks " + file + " for " + missing.Guard + ", which holds " + missing.Holds,
		At:          diag.Label{Span: missing.at, Text: "needed here"},
		Consequence: missing.consequence(),
		Supersedes:  missing.undefined(m),
		Help:        "add `#define " + missing.Guard + "` and `#include \"" + file + "\"`",
	}
	switch home := missing.home; {
	case missing.Guard == "":
		finding.Message = who + " includes " + file + ", which holds " + missing.Holds
		finding.Help = "add `#include \"" + file + "\"`"
	case home != nil:
		finding.Help = "add `#define " + missing.Guard + "` before the #include"
		finding.Fix = []diag.Edit{{Span: home.Span.Lines().Before(), Text: "#define " + missing.Guard + "\n"}}
		finding.At, finding.Related = diag.Label{Span: home.Span}, []diag.Label{finding.At}
		if missing.isBare() {
			finding.At.Text = "with no guard, this includes nothing"
		}
	case missing.header() != nil:
		finding.Help = "include \"" + m.Backend.Rel(missing.header().Source.Path) + "\", which asks for it"
	}
	if !missing.target.Feeds(missing.Generator) {
		finding.Help += ", and generate the file: `tablegen(LLVM " + file + " -" + missing.Generator + ")`"
	}
	return finding
}
