package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdFailedAssert = &rules.Rule{
	ID:    "td-failed-assert",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary:     "A .td assertion fails",
		Finds:       "An `assert`, in the backend's classes or in LLVM's, that is false for one of the backend's records.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"assertion failed"},
		Cure:        "Change the record so that the condition holds.",
		Example: rules.Example{
			File: registersFile,
			Bad:  "assert !lt(num, 15), \"no such register\";\n  let HWEncoding{3-0} = num;",
			Good: "let HWEncoding{3-0} = num;",
		},
	},
	Run: onProblems("change the record so that the condition holds", tdscan.FailedAssert),
}
