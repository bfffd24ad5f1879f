package generated

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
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
		Says: []string{"expected class-name", "expected class name", "was not declared in this scope",
			"use of undeclared identifier"},
		Cure:    "Name the def as the classes start: `def MyISA : Target`.",
		Example: rules.Example{File: "MyISA.td", Bad: "def MyISATarget : Target", Good: "def MyISA : Target"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		uses := slices.DeleteFunc(slices.Clone(m.References().Generated), func(ref generated.Reference) bool {
			return ref.TargetName() == ""
		})
		for _, t := range m.Targets {
			if i := slices.IndexFunc(uses, func(ref generated.Reference) bool { return ref.TargetName() == t.Name }); i >= 0 &&
				t.Name != t.Def.Name() {
				p.Report(describeMisnamedDef(t, uses[i]))
			}
		}
		reported := map[string]bool{}
		for _, ref := range uses {
			if ref.Origin().Root != nil || reported[ref.Name] || len(m.Targets) == 0 {
				continue
			}
			reported[ref.Name] = true
			if err := m.MayHide(ref.Name); err != nil {
				p.Skip(err)
			} else {
				p.Report(describeMisspeltTarget(m, ref))
			}
		}
		return nil
	}),
}

func describeMisnamedDef(t *generated.Target, use generated.Reference) diag.Finding {
	finding := diag.Finding{
		Subject:     t.Def.Name(),
		Message:     "the Target def is called " + t.Def.Name() + ", so TableGen does not write " + use.Name,
		At:          diag.Label{Span: t.Def.Span()},
		Related:     []diag.Label{{Span: use.At, Text: "used here"}},
		Consequence: "the compiler would fail: every generated class and function is named after the def",
		Help:        "rename the def to `" + t.Name + "`",
	}
	if t.Def.Span().Text() == t.Def.Name() && t.Record(t.Name) == nil {
		finding.Fix = []diag.Edit{{Span: t.Def.Span(), Text: t.Name}}
	}
	return finding
}

func describeMisspeltTarget(m *generated.Model, ref generated.Reference) diag.Finding {
	t := m.Targets[0]
	right := strings.Replace(ref.Name, ref.TargetName(), t.Name, 1)
	finding := diag.Finding{
		Subject:     ref.Name,
		Message:     "TableGen does not write " + ref.Name + ", since the Target def is called " + t.Def.Name(),
		At:          diag.Label{Span: ref.At},
		Related:     []diag.Label{{Span: t.Def.Span(), Text: "generated names start with this"}},
		Consequence: "the compiler would fail: the name is not declared",
		Help:        "write `" + right + "`",
	}
	for i := 0; i < len(m.Files) && len(m.Targets) == 1; i++ {
		for use := range m.Files[i].Uses(ref.Name) {
			finding.Fix = append(finding.Fix, diag.Edit{Span: use, Text: right})
		}
	}
	return finding
}
