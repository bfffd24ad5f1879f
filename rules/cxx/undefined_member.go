package cxx

import (
	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var undefinedMember = &rules.Rule{
	ID:    "undefined-member",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A method is declared and needed, but never defined",
		Finds: "A virtual method, a constructor or a destructor of a class that the backend makes an object of, or a method " +
			"that it calls, with no definition in any file; one finding a class. A leftover declaration that nothing needs is not reported, " +
			"and neither is a method that TableGen defines.",
		Stage:       rules.Link,
		Consequence: "llc fails to link. When it is the class's first virtual method, the linker names only the vtable.",
		Says:        []string{"undefined reference to", "undefined symbol:"},
		Cure:        "Define the method, or remove its declaration.",
		Example: rules.Example{
			File: "MyISAFrameLowering.h",
			Bad:  "protected:\n  bool hasReservedCallFrame(const MachineFunction &MF) const override;",
			Good: "protected:",
		},
	},
	Run: func(pass *rules.Pass) error {
		return reportAll(pass, classes.Check(pass.Backend).Undefined, undefinedFinding)
	},
}

func undefinedFinding(undefined classes.Undefined) diag.Finding {
	first := undefined[0]
	method, need := qualified(first.Method), "this object needs it"
	if first.Called {
		need = "called here"
	}
	finding := diag.Finding{
		Subject:     method,
		Message:     method + " is declared, but never defined",
		At:          diag.Label{Span: first.Method.NameSpan},
		Related:     []diag.Label{{Span: first.Need, Text: need}},
		Consequence: "the linker would stop: undefined reference to " + method + ", or to the vtable",
		Help:        "write the definition, or remove the declaration",
	}
	if len(undefined) > 1 {
		methods := make([]string, len(undefined))
		for i, needed := range undefined {
			methods[i] = needed.Method.Name
		}
		finding.Subject = first.Method.Owner()
		finding.Message = finding.Subject + " declares " + rules.List(methods) + ", but they are never defined"
	}
	return finding
}
