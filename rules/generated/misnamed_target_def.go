package generated

import (
	"backendlint/internal/diag"
	"backendlint/model/code"
	"backendlint/model/generated"
	"backendlint/rules"
)

var misnamedTargetDef = &rules.Rule{
	ID:    "misnamed-target-def",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The Target def and the C++ disagree on the names of the generated classes",
		Finds: "A `Target` def whose name is not the `X` of the `XGenRegisterInfo`, `InitXMCInstrInfo` and kin that C++ uses. " +
			"If C++ has the def's name in some of them, the others are reported where they are used.",
		Stage:       rules.Compile,
		Consequence: "TableGen names its classes and functions after the def, so those that C++ uses do not exist.",
		Says:        []string{"expected class-name", "was not declared in this scope"},
		Cure:        "Name the def as the classes start: `def MyISA : Target`.",
		Example:     rules.Example{File: "MyISA.td", Bad: "def MyISATarget : Target", Good: "def MyISA : Target"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		for _, t := range m.Targets {
			if len(t.Expecting()) == 0 {
				continue
			}
			use := t.Expecting()[0]
			finding := diag.Finding{
				Subject:     t.Def.Name(),
				Message:     "the Target def is called " + t.Def.Name() + ", so TableGen does not write " + use.Text(),
				At:          diag.Label{Span: t.Def.Span()},
				Related:     []diag.Label{{Span: use, Text: "used here"}},
				Consequence: "the compiler would fail: every generated class and function is named after the def",
				Help:        "rename the def to `" + t.Name + "`",
			}
			if t.CanBeRenamed() {
				finding.Fix = []diag.Edit{{Span: t.Def.Span(), Text: t.Name}}
			}
			p.Report(finding)
		}
		for _, name := range m.Misspelt() {
			finding := diag.Finding{
				Subject:     name.Use.Text(),
				Message:     "TableGen does not write " + name.Use.Text() + ", since the Target def is called " + name.Target.Def.Name(),
				At:          diag.Label{Span: name.Use},
				Related:     []diag.Label{{Span: name.Target.Def.Span(), Text: "generated names start with this"}},
				Consequence: "the compiler would fail: the name is not declared",
				Help:        "write `" + name.Right + "`",
			}
			for _, use := range code.Of(p.Backend).Uses(name.Use.Text()) {
				finding.Fix = append(finding.Fix, diag.Edit{Span: use, Text: name.Right})
			}
			p.Report(finding)
		}
		return nil
	}),
}
