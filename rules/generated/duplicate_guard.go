package generated

import (
	"cmp"
	"slices"
	"strings"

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
		Finds: "A section that holds definitions, such as `GET_REGINFO_MC_DESC`, which two sources ask for, " +
			"or a header that two include. Also an enum or a class that reaches one source twice.",
		Stage:       rules.Link,
		Consequence: "The linker finds two definitions or, within one source, the compiler does.",
		Says:        []string{"multiple definition of …", "duplicate symbol", "redefinition of", "conflicts with a previous declaration"},
		Cure:        "Ask for definitions in one source, and for declarations in one header.",
		Example: rules.Example{
			File: "MyISAInstrInfo.cpp",
			Bad:  "#define GET_INSTRINFO_MC_DESC\n#define GET_INSTRINFO_CTOR_DTOR",
			Good: "#define GET_INSTRINFO_CTOR_DTOR",
		},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		for _, t := range m.Targets {
			for _, s := range t.Sections() {
				if first, second, ok := findTwice(t, s); ok {
					// The one in a source that needs the section is in its place.
					if first.Unit != second.Unit && slices.ContainsFunc(needsOf(m, t, s), func(n need) bool {
						return n.file == second.Unit.Source
					}) {
						first, second = second, first
					}
					p.Report(describeTwice(p.Backend, s, first, second))
				}
			}
		}
		return nil
	}),
}

func findTwice(t *generated.Target, s *generated.Section) (first, second generated.Request, ok bool) {
	if !s.IsExternal && !strings.HasSuffix(s.Guard, "INFO_ENUM") && !strings.HasSuffix(s.Guard, "INFO_HEADER") {
		return first, second, false
	}
	// Inside a namespace of the user's, the same text declares other things.
	requests := slices.DeleteFunc(t.Compiled(s.Generator, s.Guard), func(r generated.Request) bool { return r.Nested })
	for j, second := range requests {
		for _, first := range requests[:j] {
			if isSameUnit := first.Unit == second.Unit; first.Step == second.Step &&
				(isSameUnit && first.Inclusion != second.Inclusion || !isSameUnit && s.IsExternal) {
				return first, second, true
			}
		}
	}
	return first, second, false
}

func describeTwice(b *model.Backend, s *generated.Section, first, second generated.Request) diag.Finding {
	name := second.Path
	if s.Guard != "" {
		name = s.Guard + " of " + name
	}
	firstSource, secondSource := b.Rel(first.Unit.Source.Source.Path), b.Rel(second.Unit.Source.Source.Path)
	finding := diag.Finding{
		Subject:     second.Path + " " + cmp.Or(s.Guard, "include"),
		Message:     name + " defines " + s.Holds + " in both " + firstSource + " and " + secondSource,
		At:          diag.Label{Span: second.Where()},
		Consequence: "the linker would fail: multiple definition",
		Help:        "ask for it in one source only",
	}
	if first.Unit == second.Unit {
		finding.Message = name + " defines " + s.Holds + " twice in " + firstSource
		finding.Consequence, finding.Help = "the compiler would fail: redefinition", "remove one of the two"
	} else if !model.IsCppSource(second.From.Source.Path) {
		finding.Help = "move it from the header to one source"
	}
	if first.Where() != second.Where() {
		finding.Related = []diag.Label{{Span: first.Where(), Text: "also asked for here"}}
	}
	return finding
}
