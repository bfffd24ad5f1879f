package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdBadValue = &rules.Rule{
	ID:    "td-bad-value",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td value has the wrong type or width, or cannot be computed",
		Finds: "A value that does not fit its field, template argument or range of bits; an operator that fails; a field that " +
			"stays unresolved.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"is incompatible with value",
			"Value specified for template argument '…' is of type",
			"Initializer of '…' in '…' could not be fully resolved",
			"Illegal operation: …",
			"Invalid bit range for value",
			"Initializer is not compatible with bit range",
			"Element type mismatch for list",
		},
		Cure:    "Give a value of the type and width that is declared.",
		Example: rules.Example{File: formatsFile, Bad: "let Inst{11-9} = rc;", Good: "let Inst{11-8} = rc;"},
	},
	Run: onProblems("give a value of the declared type and width", tdscan.TypeMismatch, tdscan.BadValue),
}
