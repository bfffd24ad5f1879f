package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdDuplicateDefinition = &rules.Rule{
	ID:    "td-duplicate-definition",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td name is defined twice",
		Finds: "A def, class, multiclass or variable whose name is taken, by the backend or by LLVM's own files, and a " +
			"superclass named twice.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"def already exists: …",
			"Class '…' already defined",
			"multiclass '…' already defined",
			"Already subclass of '…'",
		},
		Cure:    "Rename or remove one of the two.",
		Example: rules.Example{File: instructionsFile, Bad: "def SLT : AluRR<0x23", Good: "def SLE : AluRR<0x23"},
	},
	Run: onProblems("rename or remove one of the two", tdscan.Duplicate),
}
