package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdTemplateArguments = &rules.Rule{
	ID:    "td-template-arguments",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A class is given too few or too many template arguments",
		Finds: "A use of a class or a multiclass that leaves out an argument with no default, has one too many, or names one " +
			"wrongly.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"value not specified for template argument",
			"Too many template arguments",
			"Argument \"…\" doesn't exist",
		},
		Cure:    "Give the arguments that the class declares.",
		Example: rules.Example{File: registersFile, Bad: ": Register {", Good: ": Register<name> {"},
	},
	Run: onProblems("give the arguments that the class declares", tdscan.TemplateArguments),
}
