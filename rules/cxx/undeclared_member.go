package cxx

import (
	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var undeclaredMember = &rules.Rule{
	ID:    "undeclared-member",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A method is defined outside its class, and matches no declaration in it",
		Finds: "An out-of-line definition whose name, parameters, `const` or result type match no declaration of the " +
			"backend's class. It is what remains when a signature is changed in the header alone, or in the source alone.",
		Stage:       rules.Compile,
		Consequence: "The file fails to compile.",
		Says:        []string{"no declaration matches"},
		Cure:        "Make the definition and the declaration agree.",
		Example: rules.Example{
			File: "MyISARegisterInfo.cpp",
			Bad:  "::getFrameRegister(const MachineFunction &MF) {",
			Good: "::getFrameRegister(const MachineFunction &MF) const {",
		},
	},
	Run: func(pass *rules.Pass) error {
		return reportAll(pass, classes.Check(pass.Backend).Strays, strayFinding)
	},
}

func strayFinding(stray classes.Stray) diag.Finding {
	method := qualified(stray.Definition)
	finding := diag.Finding{
		Subject:     method,
		Message:     method + " is defined, but " + stray.Class.Name + " does not declare it",
		At:          diag.Label{Span: stray.Definition.NameSpan},
		Related:     []diag.Label{{Span: stray.Class.NameSpan, Text: "the class"}},
		Consequence: "the compiler would stop: no declaration matches '" + method + "'",
		Help:        "declare it in the class: " + signature(stray.Definition.Function()) + ";",
	}
	if d := stray.Difference; d != nil {
		finding.Message = "the definition of " + method + " does not match its declaration: it " + describe(d)
		finding.At, finding.Related = mark(d, "the declaration")
		finding.Help = "make them agree" + sideBySide(d)
	}
	return finding
}
