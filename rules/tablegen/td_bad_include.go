package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/tdscan"
)

var tdBadInclude = &rules.Rule{
	ID:    "td-bad-include",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td file includes one that does not exist, or itself",
		Finds: "An `include` that is in none of the folders that CMake gives to llvm-tblgen, and a cycle of includes. Names " +
			"that the file might have defined are not reported.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"could not find include file '…'"},
		Cure:        "Correct the name. It is relative to the backend's folder or to LLVM's `include`, not to the including file.",
		Example: rules.Example{
			File: rootFile,
			Bad:  "include \"MyISACallingConvention.td\"",
			Good: "include \"MyISACallingConv.td\"",
		},
	},
	Run: onProblems("name a file, relative to the backend's folder or to LLVM's include folder, that does not include this one",
		tdscan.MissingInclude, tdscan.IncludeCycle),
}
