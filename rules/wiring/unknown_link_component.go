package wiring

import (
	"fmt"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/rules"
)

var unknownLinkComponent = &rules.Rule{
	ID:    "unknown-link-component",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "LINK_COMPONENTS names a component that does not exist",
		Finds: "A name that is neither a component of this LLVM nor a library of the backend: misspelt, written with the `LLVM` " +
			"prefix, or from another version. Case does not matter. A project that is built apart from LLVM may never resolve the " +
			"list, so there it is a warning.",
		Stage:       rules.Link,
		Consequence: "CMake passes the name on to the linker, at the end of the build.",
		Says:        []string{"cannot find -lLLVM…", "unable to find library -lLLVM…"},
		Cure:        "Correct the name, or remove it.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "  LLVMSelectionDAG\n", Good: "  SelectionDAG\n"},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		seen := map[source.Span]bool{}
		for _, library := range b.Libraries {
			for _, word := range library.LinkComponents {
				if !word.Known() || seen[word.Span] || !p.Backend.Owns(word.Span.File.Path) {
					continue
				}
				seen[word.Span] = true
				if absent, err := b.LacksComponent(word.Text); err != nil {
					p.Skip(err)
				} else if absent {
					reportAt(p, library.Call, unknownComponent(b, library, word), word)
				}
			}
		}
		return nil
	},
}

func unknownComponent(b *build.Build, library *build.Library, word cmakescan.Word) diag.Finding {
	finding := diag.Finding{
		Subject: library.Name + " " + word.Text, At: diag.Label{Span: word.Span},
		Message:     fmt.Sprintf("%s links %s, which is not a component", library.Name, word.Text),
		Consequence: "the link would fail: cannot find -lLLVM" + word.Text,
		Help:        "remove it: neither this LLVM nor the backend has such a library",
	}
	switch meant := b.MeantComponent(word.Text); {
	case model.IsCppSource(word.Text):
		finding.Help = "move it above LINK_COMPONENTS, to the sources"
	case meant != "" && meant != library.Component():
		finding.Help, finding.Fix = "write "+meant, word.Replace(meant)
	}
	if !b.ForTree() {
		finding.Level = diag.Warning
	}
	return finding
}
