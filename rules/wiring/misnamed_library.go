package wiring

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var misnamedLibrary = &rules.Rule{
	ID:    "misnamed-library",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A library does not have the name under which LLVM's tools link it",
		Finds: "The library of the top folder when none is `LLVM<T>CodeGen`; likewise `…Info`, `…Desc`, `…AsmParser`, " +
			"`…Disassembler` and `…TargetMCA` in their folders. `add_llvm_target` adds the `LLVM` itself. One that another " +
			"library links under its odd name fails only with shared libraries, and is a warning.",
		Stage:       rules.Link,
		Consequence: "Tools find a backend's libraries by name, so they leave this one out.",
		Says:        []string{"Target … is not in the set of libraries", "cannot find -lLLVM…"},
		Cure:        "Rename the library.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "add_llvm_target(LLVMMyISACodeGen", Good: "add_llvm_target(MyISACodeGen"},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		for _, library := range b.Libraries {
			expected := b.ExpectedName(library)
			if !library.Args[0].Known() {
				skipWord(p, library.Args[0])
			}
			if expected == "" {
				continue
			}
			if err := b.AnyDoubt(); err != nil {
				return err
			}
			written := expected
			if library.Command.Name == "add_llvm_target" {
				written = strings.TrimPrefix(expected, "LLVM")
			}
			finding := diag.Finding{
				Subject: library.Name, Message: fmt.Sprintf("the library is named %s, and LLVM looks for %s", library.Name, expected),
				At: nameOf(library), Consequence: "the link would fail: cannot find -l" + expected + ", or its initializer is undefined",
				Help: "write " + written,
			}
			if library.Dir == b.Top {
				finding.Consequence = fmt.Sprintf("the build would fail: Target %s is not in the set of libraries", p.Backend.Name)
			} else if b.IsLinkedAs(library.Component()) && !b.IsLinkedAs(strings.TrimPrefix(expected, "LLVM")) {
				finding.Level = diag.Warning
				finding.Consequence = "with BUILD_SHARED_LIBS, tools would not link it, and its initializer would be undefined"
			}
			if !isMentioned(b, library) {
				finding.Fix = library.Args[0].Replace(written)
			}
			reportAt(p, library.Call, finding)
		}
		return nil
	}),
}

// isMentioned reports whether the name of a library stands anywhere but in its declaration.
func isMentioned(b *build.Build, library *build.Library) bool {
	return b.IsLinkedAs(library.Component()) || b.Described(library.Component()).Section != nil ||
		slices.ContainsFunc(b.Project.Scripts, func(script *cmakescan.Script) bool {
			return slices.ContainsFunc(script.Commands, func(command *cmakescan.Command) bool {
				return command != library.Command && slices.Contains(cmakescan.Texts(command.Literals()), library.Name)
			})
		})
}
