package wiring

import (
	"fmt"
	"path/filepath"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/units"
	"backendlint/rules"
)

var missingSourceFile = &rules.Rule{
	ID:    "missing-source-file",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A library lists a source that does not exist",
		Finds: "A listed source that is absent or spelt in another case, and that no command generates. " +
			"When an unlisted file has a like name, the two are one finding.",
		Stage:       rules.Configure,
		Consequence: "CMake stops.",
		Says:        []string{"Cannot find source file", "Found erroneous configuration for source file …"},
		Cure:        "Correct the name, write the file, or take it off the list.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "MyISASubTarget.cpp", Good: "MyISASubtarget.cpp"},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		for _, absent := range b.Absent {
			library, word := absent.Library, absent.Source.Word
			if err := b.Doubt(library.Dir.Path); err != nil && len(absent.Meant) == 0 {
				p.Skip(err)
				continue
			}
			name := p.Backend.Rel(absent.Source.Name)
			finding := diag.Finding{
				Subject: name, Message: fmt.Sprintf("%s lists %s, which does not exist", library.Name, name), At: diag.Label{Span: word.Span},
				Consequence: "cmake would stop: Cannot find source file: " + relativeTo(library.Dir, absent.Source.Name),
				Help:        "write the file, or take it off the list",
			}
			if len(absent.Meant) > 0 {
				meant := absent.Meant[0]
				finding.Help = fmt.Sprintf("list %s, which is there and is not listed", relativeTo(library.Dir, meant))
				if build.IsBackupName(meant, absent.Source.Name) {
					finding.Help = "restore it; or, if it was renamed on purpose, list " + relativeTo(library.Dir, meant)
				} else if len(absent.Meant) == 1 && units.DefinitionsOf(p.Backend, meant).CopyOf == "" {
					finding.Fix = respell(word, library.Dir, meant)
				}
				if build.MustList(library, meant) {
					finding.Consequence = "cmake would stop: Found erroneous configuration for source file " + filepath.Base(meant)
				}
			}
			reportAt(p, library.Call, finding, word)
		}
		for _, library := range b.Libraries {
			for _, path := range library.Sources {
				if name := b.SourceFile(path); name != "" && !b.IsAtHand(name) && !p.Backend.FS.IsFile(name) && !b.MayGenerate(name) {
					p.Skip(model.Unknownf("%s lies outside the backend, and may not be checked out", p.Backend.Rel(name)))
				}
			}
		}
		return b.UnknownSources()
	}),
}
