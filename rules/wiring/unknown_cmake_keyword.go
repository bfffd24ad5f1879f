package wiring

import (
	"fmt"
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var unknownCMakeKeyword = &rules.Rule{
	ID:    "unknown-cmake-keyword",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A keyword of a library is misspelt, or is not one in this LLVM",
		Finds: "A near miss of `LINK_COMPONENTS`, `ADD_TO_COMPONENT`, `DEPENDS` and their kin, and `ADD_TO_COMPONENT` for an LLVM " +
			"that does not take it. The other rules read the library as it was meant.",
		Stage:       rules.Configure,
		Consequence: "The word, and those after it, are taken for sources, or for more of the list before them.",
		Says:        []string{"Cannot find source file", "Target \"…\" links to itself", "cannot find -lLLVM…"},
		Cure:        "Spell the keyword exactly, in capitals.",
		Example:     rules.Example{File: "TargetInfo/CMakeLists.txt", Bad: "LINK_COMPONENT\n", Good: "LINK_COMPONENTS\n"},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		cmake, err := b.Features()
		for _, library := range b.Libraries {
			finding := func(word cmakescan.Word) diag.Finding {
				return diag.Finding{
					Subject: library.Name + " " + word.Text, At: diag.Label{Span: word.Span},
					Consequence: "cmake would take it and what follows for sources or libraries, and stop: Cannot find source file, or Target " +
						"links to itself",
				}
			}
			for _, misspelt := range library.Misspelt {
				f := finding(misspelt.Word)
				f.Message = fmt.Sprintf("%s is not a keyword of %s", misspelt.Word.Text, library.Command.Name)
				f.Help, f.Fix = "write "+misspelt.Keyword, misspelt.Word.Replace(misspelt.Keyword)
				reportAt(p, library.Call, f, misspelt.Word)
			}
			i := slices.Index(cmakescan.Texts(library.Args), "ADD_TO_COMPONENT")
			if i >= 0 && err != nil {
				p.Skip(err)
			} else if i >= 0 && !cmake.ComponentGroups && slices.Contains(cmake.Commands, library.Command.Name) {
				f := finding(library.Args[i])
				f.Message = "ADD_TO_COMPONENT is not a keyword in this LLVM"
				f.Help = "remove it and its value; here, add_to_library_groups in LLVMBuild.txt says the same"
				reportAt(p, library.Call, f, library.Args[i])
			}
		}
		return nil
	}),
}
