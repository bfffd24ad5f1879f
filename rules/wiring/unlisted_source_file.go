package wiring

import (
	"fmt"
	"path/filepath"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/startup"
	"backendlint/rules"
)

var unlistedSourceFile = &rules.Rule{
	ID:    "unlisted-source-file",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A source file is in no library",
		Finds: "A `.cpp` or `.c` file beside a library of LLVM's that does not list it, `LLVM_OPTIONAL_SOURCES`, " +
			"`PARTIAL_SOURCES_INTENDED` and hidden files aside. Where LLVM does not check (a subfolder, another extension), it is " +
			"an error if compiled code calls into the file, and else a warning. A file with an initializer is `missing-initializer`'s.",
		Stage:       rules.Configure,
		Consequence: "LLVM's check of the folder stops CMake. Elsewhere the file is silently left out.",
		Says:        []string{"Found erroneous configuration for source file …", "Found unknown source file …", "undefined reference to …"},
		Cure:        "List the file, or move it out of the folder.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "  # MyISASubtarget.cpp", Good: "  MyISASubtarget.cpp"},
	},
	Run: func(p *rules.Pass) error {
		for _, unlisted := range build.SourceFaultsOf(p.Backend).Unlisted {
			if unlisted.Later == nil && isInitializersHome(p.Backend, unlisted) {
				continue
			}
			library, name := unlisted.Library, p.Backend.Rel(unlisted.Path)
			finding := diag.Finding{
				Subject: name, Message: fmt.Sprintf("%s is not among the sources of %s", name, library.Name), At: nameOf(library),
				Consequence: "cmake would stop: Found erroneous configuration for source file " + filepath.Base(name),
				Help:        "list it, or move it out of the folder", Fix: build.ListSource(p.Backend, unlisted.Path),
			}
			switch {
			case unlisted.Later != nil:
				finding.Related = related(nameOf(unlisted.Later).Span, "listed here, after the folder has been checked")
				finding.Help = "add PARTIAL_SOURCES_INTENDED after the name of " + library.Name + ", or give each library a folder"
			case unlisted.Refused:
			case unlisted.Needed != "":
				finding.Consequence, finding.Help = "the link would fail: undefined reference to "+unlisted.Needed, "list it"
			default:
				finding.Level, finding.Consequence = diag.Warning, "it would never be compiled"
			}
			reportAt(p, library.Call, finding)
		}
		return build.Of(p.Backend).UnknownSources()
	},
}

// isInitializersHome reports whether missing-initializer names the file.
func isInitializersHome(b *model.Backend, unlisted build.Unlisted) bool {
	return unlisted.Library.Dir.Path == filepath.Dir(unlisted.Path) && slices.ContainsFunc(startup.Initializers(b), func(i *startup.Initializer) bool {
		return i.IsDefined() && i.HasCLinkage() && !i.IsFileLocal() && i.Function.Span.File.Path == unlisted.Path
	})
}
