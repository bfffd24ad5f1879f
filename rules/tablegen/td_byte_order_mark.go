package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdByteOrderMark = &rules.Rule{
	ID:    "td-byte-order-mark",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td file starts with a byte order mark",
		Finds: "A .td file saved as UTF-8 with a BOM, as some Windows editors do. The mark is invisible, so llvm-tblgen's " +
			"message looks groundless.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"unexpected character"},
		Cure:        "Save the file as UTF-8 without a BOM.",
		Example:     rules.Example{File: rootFile, Bad: "\ufeff// The root of", Good: "// The root of"},
	},
	Run: onProblems("save the file as UTF-8 without a BOM", tdscan.BOM),
}
