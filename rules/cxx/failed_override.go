package cxx

import (
	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var failedOverride = &rules.Rule{
	ID:    "failed-override",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A method marked override matches no virtual method of its base classes",
		Finds: "A method marked `override` or `final` whose name, parameters or `const` match no hook of its base classes, " +
			"and an override with a conflicting result type. The finding shows the hook's signature beside yours. " +
			"Aliases, namespaces, parameter names, top-level `const` and default arguments do not count.",
		Stage:       rules.Compile,
		Consequence: "Every file that sees the class fails to compile.",
		Says:        []string{"marked 'override', but does not override", "conflicting return type specified for"},
		Cure:        "Give the declaration and the definition the hook's signature. If the hook is gone, remove the method.",
		Example: rules.Example{
			File: "MyISAFrameLowering.h",
			Bad:  "bool hasFP(const MachineFunction &MF) const override;",
			Good: "bool hasFPImpl(const MachineFunction &MF) const override;",
		},
	},
	Run: func(pass *rules.Pass) error {
		return reportAll(pass, classes.Check(pass.Backend).FailedOverrides, overrideFinding)
	},
}

func overrideFinding(drift classes.Drift) diag.Finding {
	method := qualified(drift.Method)
	finding := diag.Finding{
		Subject:     method,
		Message:     method + " is marked override, but no base class has a virtual method of that name",
		At:          diag.Label{Span: drift.Method.NameSpan},
		Consequence: "the compiler would stop: marked 'override', but does not override",
		Help:        "remove the method; or just `override`, if the backend calls it",
	}
	switch d := drift.Difference; {
	case d != nil:
		hook := qualified(drift.Hook)
		finding.Message = method + " does not override " + hook + ": it " + describe(d)
		finding.At, finding.Related = mark(d, hook)
		finding.Help = "change the declaration and the definition" + sideBySide(d)
		if d.Result && !d.Const && len(d.Extra)+len(d.Lacking) == 0 && d.Mine.Name == d.Theirs.Name {
			finding.Consequence = "the compiler would stop: conflicting return type specified"
		}
	case drift.NonVirtual != nil:
		finding.Message = method + " is marked override, but " + qualified(drift.NonVirtual) + " is not virtual"
		finding.Related = []diag.Label{{Span: drift.NonVirtual.NameSpan, Text: "declared here"}}
	}
	return finding
}
