package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdSyntaxError = &rules.Rule{
	ID:    "td-syntax-error",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary:     "A .td file has a syntax error",
		Finds:       "Text that TableGen's lexer, preprocessor or parser refuses. The rest of the file is still checked.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"expected ';' after let expression",
			"expected '=' in let expression",
			"expected '>' in template value list",
			"Expected '{' to start body or ';' for declaration only",
			"End of line in string literal",
			"reached EOF without matching #endif",
			"Unknown or reserved token when parsing a value",
			"Unexpected token at top level",
		},
		Cure:    "Correct the text at the place shown.",
		Example: rules.Example{File: formatsFile, Bad: "let Size = 4", Good: "let Size = 4;"},
	},
	Run: onProblems("correct the text here", tdscan.Syntax),
}
