package generated

import (
	"fmt"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

// manyNames is the number of names, like no record's, past which the likely mistake is one: a .td file that is left out.
const manyNames = 4

var undefinedRecord = &rules.Rule{
	ID:    "undefined-record",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "C++ uses a register, instruction, feature or node that no record defines",
		Finds: "A name such as `MyISA::SP`, `MyISA::GPRRegClass` or `MyISAISD::CALL` that no record becomes, and that neither the " +
			"backend's C++ nor LLVM's headers declare; or one that a record has in another namespace. Likewise a calling " +
			"convention that is passed to `CCState`, and a `…_SaveList` or `…_RegMask`. Calls are not checked.",
		Stage:       rules.Compile,
		Consequence: "The compiler does not know the name.",
		Says:        []string{"is not a member of", "has not been declared", "was not declared in this scope"},
		Cure:        "Spell the name as the `def` does, or add the record.",
		Example:     rules.Example{File: "MyISARegisterInfo.cpp", Bad: "MyISA::ZERO", Good: "MyISA::R0"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		names := m.Names()
		var unlike []*generated.Undefined
		for _, name := range names.Undefined {
			if name.Noun == "" && name.Record == nil && name.Nearest == "" {
				unlike = append(unlike, name)
			} else {
				p.Report(describeUndefined(m, name))
			}
		}
		if len(unlike) > manyNames {
			p.Report(describeMany(m, unlike))
			return names.Unknown
		}
		for _, name := range unlike {
			p.Report(describeUndefined(m, name))
		}
		return names.Unknown
	}),
}

func describeUndefined(m *generated.Model, name *generated.Undefined) diag.Finding {
	spelt, right := name.Spelt(name.Name), ""
	finding := diag.Finding{
		Subject:     spelt,
		Message:     "no record defines " + spelt + ", and no C++ declares it",
		At:          diag.Label{Span: name.Use},
		Consequence: "the compiler would fail: '" + name.Name + "' is not a member of 'llvm::" + name.Scope + "'",
		Help:        "add a def for it, or use a name that has one",
	}
	if name.Class != "" {
		finding.Message = "no " + name.Class + " record defines " + spelt + ", and no C++ declares it"
		finding.Consequence = "the compiler would fail: '" + spelt + "' was not declared in this scope"
	}
	switch {
	case name.Noun != "":
		right = strings.TrimPrefix(name.Home+"::"+name.Name, "::")
		finding.Message = "the " + name.Noun + " " + right + " is not in namespace " + name.Scope
		finding.Help = "write `" + right + "`"
	case name.Record != nil:
		finding.Message = spelt + " is not declared: the record " + name.Name + " is no register, instruction or feature"
		finding.Related = []diag.Label{{Span: name.Record.Span(), Text: "TableGen writes no enumerator for this"}}
		finding.Help = "use the name of a register, an instruction or a feature"
	case name.Nearest != "":
		finding.Help = "did you mean `" + name.Spelt(name.Nearest) + "`?"
		if strings.EqualFold(name.Nearest, name.Name) {
			right = name.Spelt(name.Nearest)
		}
	}
	if right != "" {
		for _, use := range m.Uses(name) {
			finding.Fix = append(finding.Fix, diag.Edit{Span: use, Text: right})
		}
	}
	return finding
}

func describeMany(m *generated.Model, names []*generated.Undefined) diag.Finding {
	finding := describeUndefined(m, names[0])
	var spelt []string
	for i, name := range names {
		if spelt = append(spelt, name.Spelt(name.Name)); i > 0 && i <= manyNames {
			finding.Related = append(finding.Related, diag.Label{Span: name.Use})
		}
	}
	finding.Message = fmt.Sprintf("no record defines %s, nor %d more names that C++ uses", spelt[0], len(names)-1)
	finding.Help = "include the .td file that defines them, or add defs for " + rules.List(spelt)
	return finding
}
