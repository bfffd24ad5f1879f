package wiring

import (
	"fmt"
	"path/filepath"

	"backendlint/internal/diag"
	"backendlint/model/build"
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
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		for _, absent := range build.SourceFaultsOf(p.Backend).Absent {
			library, word := absent.Library, absent.Source.Word
			if err := b.Doubt(library.Dir.Path); err != nil && absent.Meant == "" {
				p.Skip(err)
				continue
			}
			name := p.Backend.Rel(absent.Source.Name)
			finding := diag.Finding{
				Subject: name, Message: fmt.Sprintf("%s lists %s, which does not exist", library.Name, name), At: diag.Label{Span: word.Span},
				Consequence: "cmake would stop: Cannot find source file: " + relativeTo(library.Dir, absent.Source.Name),
				Help:        "write the file, or take it off the list",
			}
			if absent.Meant != "" {
				finding.Help = fmt.Sprintf("list %s, which is there and is not listed", relativeTo(library.Dir, absent.Meant))
				finding.Fix = respell(word, library.Dir, absent.Meant)
				if absent.MeantRefused {
					finding.Consequence = "cmake would stop: Found erroneous configuration for source file " + filepath.Base(absent.Meant)
				}
			}
			reportAt(p, library.Call, finding, word)
		}
		return nil
	},
}
