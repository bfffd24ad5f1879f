package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdUndefinedName = &rules.Rule{
	ID:    "td-undefined-name",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td file uses a class or a name that is not defined",
		Finds: "A class, multiclass, def or variable that nothing has defined by then. The finding says when it is defined " +
			"later, or in a file that is never included.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"Couldn't find class '…'",
			"Couldn't find multiclass '…'",
			"Variable not defined: '…'",
			"Undefined reference to record: '…'",
		},
		Cure:    "Correct the name, or define it or include its file before this use.",
		Example: rules.Example{File: instructionsFile, Bad: "def SUB : AluRRR<", Good: "def SUB : AluRR<"},
	},
	Run: onProblems("define it, or include its file, before this line", tdscan.UndefinedClass, tdscan.UndefinedName),
}
