package cxx

import (
	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var unimplementedPureVirtual = &rules.Rule{
	ID:    "unimplemented-pure-virtual",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A class that the backend makes an object of leaves a pure virtual method unimplemented",
		Finds: "A class that lacks a pure virtual method of its bases, and that is made with `new`, `make_unique` or a `Register…` " +
			"template, or is the type of a variable or a field. One finding lists all that the class lacks. " +
			"The methods that TableGen implements are not asked for.",
		Stage:       rules.Compile,
		Consequence: "The class is abstract, so each place that makes one fails to compile.",
		Says:        []string{"because the following virtual functions are pure within"},
		Cure:        "Declare and define each method that the finding lists.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAInstPrinter.h",
			Bad:  "getMnemonic(const MCInst *MI);",
			Good: "getMnemonic(const MCInst &MI) const override;",
		},
	},
	Run: func(pass *rules.Pass) error {
		return reportAll(pass, classes.Check(pass.Backend).Abstract, abstractFinding)
	},
}

func abstractFinding(fault classes.Abstract) diag.Finding {
	class := fault.Class.Name
	finding := diag.Finding{
		Subject:     class,
		At:          diag.Label{Span: fault.Class.NameSpan},
		Related:     []diag.Label{{Span: fault.Made, Text: "an object is made here"}},
		Consequence: "the compiler would stop: the following virtual functions are pure within '" + class + "'",
		Help:        "declare and define",
	}
	var hooks []string
	for _, missing := range fault.Missing {
		hooks = append(hooks, missing.Hook.Name)
		if f := missing.Hook.Function(); f != nil {
			finding.Help += "\n  " + signature(f) + " override;"
		}
		if d := missing.Attempt; d != nil {
			finding.Related = append(finding.Related, diag.Label{Span: d.Mine.NameSpan, Text: "this one " + describe(d)})
		}
	}
	finding.Message = class + " does not implement the pure virtual " + rules.List(hooks)
	return finding
}
