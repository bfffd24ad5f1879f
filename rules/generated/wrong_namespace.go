package generated

import (
	"fmt"
	"strconv"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/generated"
	"backendlint/rules"
)

var wrongNamespace = &rules.Rule{
	ID:    "wrong-namespace",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "The Namespace of some records is not the one that C++ uses",
		Finds: "Registers, register classes, sub-register indices or instructions whose `Namespace` is not where the backend's C++ " +
			"looks for them, or differs from that of the others of their kind. It need not be the target's name.",
		Stage:       rules.Compile,
		Consequence: "The enum is declared in one namespace and used in another, by the backend or by the generated tables.",
		Says:        []string{"is not a member of", "has not been declared", "was not declared in this scope"},
		Cure:        "Give every record the `Namespace` that the C++ uses.",
		Example:     rules.Example{File: "MyISARegisterInfo.td", Bad: `let Namespace = "MyIsa";`, Good: `let Namespace = "MyISA";`},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		// One `let` may be the cause for several kinds of record.
		reported := map[source.Span]bool{}
		for _, wrong := range m.Names().Namespaces {
			finding := describeNamespace(wrong)
			if !reported[finding.At.Span] {
				reported[finding.At.Span] = true
				p.Report(finding)
			}
		}
		return nil
	}),
}

func describeNamespace(wrong *generated.WrongNamespace) diag.Finding {
	first := wrong.Records[0]
	who := "the " + wrong.Noun + " " + first.Name() + " has"
	if len(wrong.Records) > 1 {
		who = fmt.Sprintf("the %s %s and %d more have", wrong.Noun, first.Name(), len(wrong.Records)-1)
	}
	has, want := "Namespace "+strconv.Quote(wrong.Has), strconv.Quote(wrong.Want)
	if wrong.Has == "" {
		has = "no Namespace"
	}
	finding := diag.Finding{
		Subject:     wrong.Noun + " " + strconv.Quote(wrong.Has),
		Message:     who + " " + has + ", but the others have " + want,
		At:          diag.Label{Span: first.Where("Namespace")},
		Consequence: "the compiler would fail: the name is not a member of the namespace that it is used in",
		Help:        "set `Namespace` to " + want,
	}
	if wrong.Use.Valid() {
		finding.Message = who + " " + has + ", but C++ uses " + wrong.Use.Text()
		finding.Related = []diag.Label{{Span: wrong.Use, Text: "used here"}}
	}
	edited := map[source.Span]bool{}
	for _, record := range wrong.Records {
		if where := record.Where("Namespace"); where.Text() != strconv.Quote(wrong.Has) {
			finding.Fix = nil
			break
		} else if !edited[where] {
			edited[where], finding.Fix = true, append(finding.Fix, diag.Edit{Span: where, Text: want})
		}
	}
	return finding
}
