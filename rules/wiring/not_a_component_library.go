package wiring

import (
	"fmt"
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var notAComponentLibrary = &rules.Rule{
	ID:    "not-a-component-library",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A backend's library is declared with add_llvm_library",
		Finds: "`add_llvm_library` for one of the standard libraries of a backend, in an LLVM that has component groups. It is an " +
			"error when the call has `ADD_TO_COMPONENT` or links another library of the backend, and else a warning.",
		Stage:       rules.Configure,
		Consequence: "The library is no component: it is left out of `libLLVM.so` and `llvm-config`, and it cannot link its siblings.",
		Says:        []string{"Specified target library before target registration is complete", "Target … is not in the set of libraries"},
		Cure:        "Use `add_llvm_component_library`, with `ADD_TO_COMPONENT`.",
		Example:     rules.Example{File: "TargetInfo/CMakeLists.txt", Bad: "add_llvm_library(", Good: "add_llvm_component_library("},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		for _, library := range b.Libraries {
			if library.Command.Name != "add_llvm_library" || len(library.AddTo) == 0 && (!b.ForTree() || !b.HasRole(library)) {
				continue
			}
			if cmake, err := b.Features(); err != nil || !cmake.ComponentGroups {
				return err
			}
			finding := diag.Finding{
				Subject: library.Name, Message: library.Name + " is declared with add_llvm_library, so it is not a component",
				At: commandOf(library.Call), Help: "use add_llvm_component_library, with ADD_TO_COMPONENT " + p.Backend.Name,
				Fix: library.Rename("add_llvm_component_library"),
			}
			switch {
			case len(library.AddTo) > 0:
				finding.Consequence = fmt.Sprintf("cmake would take ADD_TO_COMPONENT %s for libraries to link, and stop: Target %[1]s is not in "+
					"the set of libraries", p.Backend.Name)
			case p.Backend.InTree && linksTargetLibrary(b, library):
				finding.Consequence = "cmake would stop: Specified target library before target registration is complete"
			default:
				finding.Level, finding.Consequence = diag.Warning, "libLLVM.so and `llvm-config --libs` would leave it out"
			}
			if len(library.AddTo) == 0 {
				finding.Fix = cmakescan.Both(finding.Fix, library.AddClause("ADD_TO_COMPONENT", p.Backend.Name))
			}
			reportAt(p, library.Call, finding)
		}
		return nil
	}),
}

// linksTargetLibrary reports whether LINK_COMPONENTS has one of the standard libraries of the backend.
func linksTargetLibrary(b *build.Build, library *build.Library) bool {
	return slices.ContainsFunc(library.LinkComponents, func(w cmakescan.Word) bool {
		own := b.Own(w.Text)
		return own != nil && b.HasRole(own) && !w.Maybe
	})
}
