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

var includePathNotSet = &rules.Rule{
	ID:    "include-path-not-set",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A subfolder's include path lacks the backend's folder",
		Finds: "A library that includes a generated file, or a header by its path in the backend, and is declared where the " +
			"backend's folders are not on the include path. `add_llvm_target` puts them there, for the folders added after it.",
		Stage:       rules.Compile,
		Consequence: "The compiler does not find the file.",
		Says:        []string{"….inc: No such file or directory", "….h: No such file or directory"},
		Cure:        "Declare the top library with `add_llvm_target`, and put every `add_subdirectory` after it.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "add_llvm_component_library(LLVMMyISACodeGen", Good: "add_llvm_target(MyISACodeGen"},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		var main *build.Library
		for _, library := range b.Libraries {
			if library.Dir == b.Top && (main == nil || library.Command.Name == "add_llvm_target") {
				main = library
			}
		}
		var finding diag.Finding
		for _, unit := range build.Units(p.Backend) {
			inclusion, err := b.OffPath(unit)
			if err != nil {
				p.Skip(err)
			}
			if err != nil || inclusion == nil || main == nil || b.Runs(unit.Call) != build.Yes {
				continue
			}
			if finding.Subject == "" {
				finding = pathCause(b, main, unit)
				finding.Subject, finding.Consequence = "include path", "the compiler would stop: "+inclusion.Path+": No such file or directory"
			}
			finding.Related = append(finding.Related, diag.Label{Span: inclusion.Span, Text: "not found when compiling " + unit.Name})
		}
		if finding.Subject != "" {
			reportAt(p, main.Call, finding)
		}
		return nil
	},
}

func pathCause(b *build.Build, main *build.Library, unit *build.Unit) diag.Finding {
	early := slices.DeleteFunc(b.Subdirectories(), func(s *cmakescan.Subdirectory) bool { return s.Dir != b.Top || s.Order > main.Order })
	switch {
	case main.Command.Name == "add_llvm_target" && len(early) > 0:
		finding := diag.Finding{
			Message: fmt.Sprintf("%s is added before add_llvm_target has set the include path", early[0].Args[0].Text),
			At:      commandOf(early[0].Call), Help: "move add_subdirectory below add_llvm_target", Fix: []diag.Edit{},
		}
		for _, added := range early {
			finding.Fix = cmakescan.Both(finding.Fix, added.Move(main.LineAfter))
		}
		return finding
	case main.IsLLVMs() && main.Command.Name != "add_llvm_target":
		finding := diag.Finding{
			Message: fmt.Sprintf("%s is declared with %s, which does not set the include path", main.Name, main.Command.Name),
			At:      commandOf(main.Call), Help: fmt.Sprintf("write add_llvm_target(%s, above every add_subdirectory", main.Component()),
		}
		if len(early) == 0 && main.IsComponent() && strings.HasPrefix(main.Name, "LLVM") {
			finding.Fix = cmakescan.Both(main.Rename("add_llvm_target"), main.Args[0].Replace(main.Component()))
		}
		return finding
	}
	return diag.Finding{
		Message: "the include path of " + unit.Name + " lacks the backend's folder", At: nameOf(unit.Library),
		Help: "add include_directories(${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}) at the top of the backend's CMakeLists.txt",
	}
}
