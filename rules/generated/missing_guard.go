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
		guards := m.Guards()
		for _, missing := range guards.Missing {
			if missing.Stray == nil {
				p.Report(describeMissing(p, missing))
			}
		}
		return guards.Unknown
	}),
}

var lackOfSection = []string{
	"was not declared in this scope", "has not been declared", "is not a member of", "expected class-name", "does not name a type", "undefined reference to …",
}

func consequenceOf(missing *generated.MissingSection) string {
	if missing.AtLink {
		return "the linker would fail: undefined reference"
	}
	return "the compiler would fail: what it holds is not declared"
}

func describeMissing(p *rules.Pass, missing *generated.MissingSection) diag.Finding {
	who := p.Backend.Rel(missing.Source.Source.Path) + " never"
	if missing.AtLink {
		who = "no source"
	}
	finding := diag.Finding{
		Subject:     missing.File + " " + cmp.Or(missing.Guard, "include"),
		Message:     who + " asks " + missing.File + " for " + missing.Guard + ", which holds " + missing.Holds,
		At:          diag.Label{Span: missing.Need, Text: "needed here"},
		Consequence: consequenceOf(missing),
		Help:        "add `#define " + missing.Guard + "` and `#include \"" + missing.File + "\"`",
	}
	switch home := missing.Home; {
	case missing.Guard == "":
		finding.Message = who + " includes " + missing.File + ", which holds " + missing.Holds
		finding.Help = "add `#include \"" + missing.File + "\"`"
	case home != nil:
		finding.Help = "add `#define " + missing.Guard + "` before the #include"
		finding.Fix = []diag.Edit{{Span: home.Span.Lines().Before(), Text: "#define " + missing.Guard + "\n"}}
		finding.At, finding.Related = diag.Label{Span: home.Span}, []diag.Label{finding.At}
		if missing.IsBare {
			finding.At.Text = "with no guard, this includes nothing"
		}
	case missing.Header != nil:
		finding.Help = "include \"" + p.Backend.Rel(missing.Header.Source.Path) + "\", which asks for it"
	}
	return finding
}
