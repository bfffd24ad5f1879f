package wiring

import (
	"fmt"
	"slices"
	"strings"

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
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		seen := map[source.Span]bool{}
		for _, library := range b.Libraries {
			for _, word := range library.LinkComponents {
				if !word.Known() {
					skipWord(p, word)
				}
				if !word.Known() || !word.Span.Valid() || seen[word.Span] || !p.Backend.Owns(word.Span.File.Path) {
					continue
				}
				seen[word.Span] = true
				if absent, err := lacksComponent(b, word.Text); err != nil {
					p.Skip(err)
				} else if absent {
					reportAt(p, library.Call, unknownComponent(b, library, word), word)
				}
			}
		}
		return nil
	}),
}

func unknownComponent(b *build.Build, library *build.Library, word cmakescan.Word) diag.Finding {
	finding := diag.Finding{
		Subject: library.Name + " " + word.Text, At: diag.Label{Span: word.Span},
		Message:     fmt.Sprintf("%s links %s, which is not a component", library.Name, word.Text),
		Consequence: "the link would fail: cannot find -lLLVM" + word.Text,
		Help:        "remove it: neither this LLVM nor the backend has such a library",
	}
	switch meant := meantComponent(b, word.Text); {
	case model.IsCppSource(word.Text):
		finding.Help = "move it above LINK_COMPONENTS, to the sources"
		finding.Supersedes = []diag.Consequences{{Rules: []string{"unlisted-source-file"},
			Subject: b.Backend.Rel(library.Dir.Resolve(word).Name)}}
	case meant != "" && build.Names(library.LinkComponents, meant) == build.Yes:
		finding.Help += ", and " + meant + " is linked already"
	case meant != "" && meant != library.Component():
		finding.Help, finding.Fix = "write "+meant, word.Replace(meant)
	}
	if !b.ForTree() {
		finding.Level = diag.Warning
	}
	return finding
}

// lacksComponent reports whether a name of LINK_COMPONENTS resolves to nothing, and is itself the mistake.
func lacksComponent(b *build.Build, name string) (bool, error) {
	known, err := b.IsComponent(name)
	isOwn := strings.HasPrefix(name, b.Backend.Name)
	if isOwn && b.Backend.LLVM == nil {
		err = nil
	}
	if known || err != nil || isOwn && b.LacksFolder() && meantComponent(b, name) == "" {
		return false, err
	}
	// The library might be declared where the model does not see it.
	if err := b.AnyDoubt(); err != nil && meantComponent(b, name) == "" {
		return false, err
	}
	return true, nil
}

// meantComponent returns the component that an unknown name is a misspelling of, or "".
func meantComponent(b *build.Build, name string) string {
	if bare, ok := strings.CutPrefix(name, "LLVM"); ok {
		if known, _ := b.IsComponent(bare); known {
			return bare
		}
	}
	if spellings := b.Spellings(name); spellings[0] != name && b.Project.FindsLLVM {
		return spellings[0]
	}
	var candidates []string
	for _, library := range b.Libraries {
		candidates = append(candidates, library.Component())
	}
	// The role tells which library a name of the backend's own means, however long the target's name is.
	if role, ok := strings.CutPrefix(name, b.Backend.Name); ok {
		for _, candidate := range candidates {
			own := strings.TrimPrefix(candidate, b.Backend.Name)
			if diag.IsNear(role, own) || own != "" && strings.HasSuffix(role, own) {
				return candidate
			}
		}
		return ""
	}
	if b.Backend.LLVM != nil {
		if components, err := build.ComponentsOf(b.Backend.LLVM); err == nil {
			for _, component := range components.All {
				candidates = append(candidates, component.Name, component.Alias)
			}
		}
	}
	near, _ := diag.Nearest(name, slices.Values(candidates))
	return near
}
