package cxx

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var baseConstructorArguments = &rules.Rule{
	ID:    "base-constructor-arguments",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A base class is constructed with arguments that none of its constructors takes",
		Finds: "A constructor that passes its base class too many or too few arguments, or leaves out a base that has no " +
			"default constructor. Of the types, only a constant or a pass's `ID` in the place of an object is seen. The constructors of the " +
			"`<T>Gen…` classes are read from TableGen; against an installed LLVM, the register info's is not known.",
		Stage:       rules.Compile,
		Consequence: "The constructor fails to compile.",
		Says:        []string{"no matching function for call to", "use of deleted function"},
		Cure:        "Pass what the finding shows.",
		Example: rules.Example{
			File: "MyISASubtarget.cpp",
			Bad:  "MyISAGenSubtargetInfo(TT, CPU, FS)",
			Good: "MyISAGenSubtargetInfo(TT, CPU, /*TuneCPU=*/CPU, FS)",
		},
	},
	Run: func(pass *rules.Pass) error {
		if _, err := pass.Backend.NeedLLVM(); err != nil {
			return err
		}
		return reportAll(pass, classes.Check(pass.Backend).BaseCalls, baseCallFinding)
	},
}

func baseCallFinding(call classes.BaseCall) diag.Finding {
	class := call.Constructor.Name
	finding := diag.Finding{
		Subject:     class + ": " + call.Base,
		At:          diag.Label{Span: call.At},
		Consequence: "the compiler would stop: no matching function for call to '" + call.Base + "::" + call.Base + "'",
		Help:        "call",
	}
	var counts []string
	for _, constructor := range call.Takes {
		takes := fmt.Sprint(constructor.Required())
		if len(constructor.Params) > constructor.Required() {
			takes += fmt.Sprint(" to ", len(constructor.Params))
		}
		if !slices.Contains(counts, takes) {
			counts = append(counts, takes)
		}
		finding.Help += "\n  " + call.Base + parameterList(constructor.Params)
		if constructor.Span.Valid() {
			finding.Related = append(finding.Related, diag.Label{Span: constructor.Span, Text: "takes " + takes})
		}
	}
	finding.Message = fmt.Sprintf("%s passes %s to its base %s, which takes %s",
		class, count(call.Given, "argument"), call.Base, strings.Join(counts, " or "))
	if call.Misplaced != nil {
		finding.Message = fmt.Sprintf("%s passes %s to its base %s, which takes a %s there",
			class, call.Misplaced.Text, call.Base, readable(call.Wanted.Type))
		finding.At.Span = call.Misplaced.Span
	}
	if call.Implicit {
		finding.At.Text = "its initializer list leaves " + call.Base + " out"
	}
	return finding
}
