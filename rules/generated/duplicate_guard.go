package generated

import (
	"cmp"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/generated"
	"backendlint/rules"
)

var duplicateGuard = &rules.Rule{
	ID:    "duplicate-guard",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A section of a generated file is compiled twice",
		Finds: "A section that holds definitions, such as `GET_REGINFO_MC_DESC`, which two sources ask for, or a header that two include. " +
			"Also an enum or a class that reaches one source twice.",
		Stage:       rules.Link,
		Consequence: "The linker finds two definitions or, within one source, the compiler does.",
		Says:        []string{"multiple definition of …", "redefinition of", "conflicts with a previous declaration"},
		Cure:        "Ask for definitions in one source, and for declarations in one header.",
		Example: rules.Example{
			File: "MyISAInstrInfo.cpp",
			Bad:  "#define GET_INSTRINFO_MC_DESC\n#define GET_INSTRINFO_CTOR_DTOR",
			Good: "#define GET_INSTRINFO_CTOR_DTOR",
		},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		for _, doubled := range m.Guards().Doubled {
			name := doubled.File
			if doubled.Guard != "" {
				name = doubled.Guard + " of " + name
			}
			first, second := p.Backend.Rel(doubled.Sources[0].Source.Path), p.Backend.Rel(doubled.Sources[1].Source.Path)
			finding := diag.Finding{
				Subject:     doubled.File + " " + cmp.Or(doubled.Guard, "include"),
				Message:     name + " defines " + doubled.Holds + " in both " + first + " and " + second,
				At:          diag.Label{Span: doubled.Second.Where()},
				Consequence: "the linker would fail: multiple definition",
				Help:        "ask for it in one source only",
			}
			if first == second {
				finding.Message = name + " defines " + doubled.Holds + " twice in " + first
				finding.Consequence, finding.Help = "the compiler would fail: redefinition", "remove one of the two"
			} else if !model.IsCppSource(doubled.Second.From.Source.Path) {
				finding.Help = "move it from the header to one source"
			}
			if doubled.First.Where() != doubled.Second.Where() {
				finding.Related = []diag.Label{{Span: doubled.First.Where(), Text: "also asked for here"}}
			}
			p.Report(finding)
		}
		return nil
	}),
}
