package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdUnknownField = &rules.Rule{
	ID:    "td-unknown-field",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary:     "A let names a field that the record does not have",
		Finds:       "A `let`, or a `.Field`, that names no field of the record's classes in this LLVM.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"Value '…' unknown!", "Cannot access field '…'"},
		Cure:        "Correct the name, declare the field, or drop the `let` if this LLVM no longer has the field.",
		Example:     rules.Example{File: instructionsFile, Bad: "let isRematerializable = 1;", Good: "let isReMaterializable = 1;"},
	},
	Run: onProblems("declare the field in a class of the record, or drop this use", tdscan.UnknownField),
}
