// Package names finds the types, scopes, enumerators and methods that a backend uses and that
// nothing declares. A name counts as present on little evidence, which is quick to find. It counts
// as missing only after a search of all of LLVM's headers and of what TableGen may write.
package names

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// Missing is a name that nothing declares.
type Missing struct {
	cppscan.Reference
	Uses   []source.Span // in compiled code; each covers the scope too
	IsBase bool          // some class derives from it
	// Now is what to write in its place, if there is one right answer.
	Now string
	// Header declares Now, and is spelt with its quotes. NeedHeader holds where to include it.
	Header     string
	NeedHeader []source.Span
	// Hint is a sentence on what to use instead. It may be empty.
	Hint string
}

// Spelling returns the name with its scope.
func (m *Missing) Spelling() string { return spelling(m.Reference) }

// Replacement returns what to write in place of one of the Uses.
func (m *Missing) Replacement(use source.Span) string {
	// Bare, the functions of llvm/ADT/bit.h would clash with those of C++20.
	if !strings.HasPrefix(m.Now, "std::") && (strings.HasPrefix(use.Text(), "llvm::") || strings.HasPrefix(m.Now, "count")) {
		return "llvm::" + m.Now
	}
	return m.Now
}

func spelling(ref cppscan.Reference) string {
	if ref.Scope == "" {
		return ref.Name
	}
	return ref.Scope + "::" + ref.Name
}

// Names is the outcome of the search for all that a backend refers to.
type Names struct {
	Missing []*Missing
	// Unchecked holds the reasons why some names could not be called missing.
	Unchecked []error

	backend  *model.Backend
	includes *headers.Includes
	reach    *headers.Reach
	own      []*cppscan.Skim
	ownWords *cppscan.Skim
	records  func() []*cppscan.Skim
	bodies   map[string][]scope // those found so far, by name
}

// Of returns the names of a backend, or an unknown if it has no LLVM.
func Of(b *model.Backend) (*Names, error) { return namesOf(b) }

var namesOf = model.PerBackend(func(b *model.Backend) (*Names, error) {
	reach, err := headers.ReachOf(b)
	if err != nil {
		return nil, err
	}
	n := &Names{backend: b, includes: headers.Of(b), reach: reach, bodies: map[string][]scope{}}
	n.records = sync.OnceValue(n.skimRecords)
	c := code.Of(b)
	for _, file := range slices.Concat(c.Files, c.Fragments) {
		n.own = append(n.own, cppscan.SkimReferences(file.Source))
	}
	n.ownWords = cppscan.Vocabulary(n.own)
	seen := map[cppscan.Reference]bool{}
	check := func(ref cppscan.Reference, isMissing func(cppscan.Reference) bool) {
		if !seen[ref] {
			if seen[ref] = true; n.Lookup(spelling(ref)) == nil && isMissing(ref) {
				n.add(ref)
			}
		}
	}
	for _, old := range renames {
		if ref := old.reference(); n.mayRefer(ref) {
			check(ref, func(ref cppscan.Reference) bool { return n.isRetired(ref, parse(old.now)) })
		}
	}
	clear(seen)
	for _, skim := range n.own {
		for _, region := range skim.Regions {
			for _, base := range region.Bases {
				if !region.Namespace {
					check(cppscan.Reference{Name: base}, n.isMissingBase)
				}
			}
		}
	}
	for _, skim := range n.own {
		for _, ref := range skim.References {
			// Most are the backend's own, and not worth remembering.
			if n.mayBeLLVMs(ref) {
				check(ref, n.isAbsent)
			}
		}
	}
	n.dropCovered()
	n.own, n.ownWords, n.records, n.bodies = nil, nil, nil, nil // only the search needs them
	return n, nil
})

func (n *Names) mayRefer(ref cppscan.Reference) bool {
	if ref.Scope == "" {
		return n.ownHas(ref.Name, cppscan.Mentioned)
	}
	key := cppscan.KeyOf(ref.Name)
	return slices.ContainsFunc(n.own, func(skim *cppscan.Skim) bool {
		return skim.Has(key, cppscan.Mentioned) && slices.Contains(skim.References, ref)
	})
}

// Lookup returns the missing name that is spelt so, or nil.
func (n *Names) Lookup(spelt string) *Missing {
	if i := slices.IndexFunc(n.Missing, func(m *Missing) bool { return m.Spelling() == spelt }); i >= 0 {
		return n.Missing[i]
	}
	return nil
}

// InRecords reports whether the backend's .td files hold word anywhere, in any letter case.
func (n *Names) InRecords(word string) bool {
	capitalized := capitalize(word)
	return slices.ContainsFunc(n.recordFiles(), func(file *source.File) bool {
		return strings.Contains(file.Text, word) || capitalized != word && strings.Contains(file.Text, capitalized)
	})
}

func (n *Names) recordFiles() []*source.File {
	var files []*source.File
	for _, path := range n.backend.Files() {
		if filepath.Ext(path) == ".td" {
			if file, err := n.backend.FS.Read(path); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

func (n *Names) skimRecords() []*cppscan.Skim {
	var skims []*cppscan.Skim
	for _, file := range n.recordFiles() {
		skims = append(skims, cppscan.SkimWords(file))
	}
	return skims
}

func anyHas(skims []*cppscan.Skim, word string, roles cppscan.Role) bool {
	key := cppscan.KeyOf(word)
	return slices.ContainsFunc(skims, func(skim *cppscan.Skim) bool { return skim.Has(key, roles) })
}

func (n *Names) ownHas(word string, roles cppscan.Role) bool {
	return n.ownWords.Has(cppscan.KeyOf(word), roles)
}

func (n *Names) add(ref cppscan.Reference) {
	missing := &Missing{Reference: ref, Uses: n.usesOf(ref)}
	if len(missing.Uses) > 0 {
		missing.IsBase = ref.Scope == "" && slices.ContainsFunc(n.own, func(skim *cppscan.Skim) bool {
			return slices.ContainsFunc(skim.Regions, func(region cppscan.Region) bool { return slices.Contains(region.Bases, ref.Name) })
		})
		n.suggest(missing)
		n.Missing = append(n.Missing, missing)
	}
}

// usesOf returns where compiled code makes the reference, macros aside.
func (n *Names) usesOf(ref cppscan.Reference) []source.Span {
	var uses []source.Span
	for file, use := range code.Of(n.backend).Uses(ref.Name) {
		if !n.includes.Compiled(use) || file.MacroAt(use) != nil || isInDirective(use) {
			continue
		}
		before := cppscan.TokenBefore(use)
		scope, isMember := "", before.Text() == "." || before.Text() == "->"
		if before.Text() == "::" {
			outer := cppscan.TokenBefore(before)
			if scope, use = outer.Text(), outer.To(use); scope == ref.Scope && cppscan.TokenBefore(outer).Text() == "::" {
				if root := cppscan.TokenBefore(cppscan.TokenBefore(outer)); root.Text() == "llvm" {
					use = root.To(use)
				}
			}
		}
		if (isMember == (ref.Kind == cppscan.MethodReference) || isInherited(ref.Name)) && (scope == ref.Scope || scope == "llvm" && ref.Scope == "") {
			uses = append(uses, use)
		}
	}
	return uses
}

func isInDirective(span source.Span) bool {
	return strings.HasPrefix(strings.TrimSpace(span.Before().Lines().Text()), "#")
}

// dropCovered drops the uses of a missing scope that a missing Scope::Name already stands for.
func (n *Names) dropCovered() {
	for _, member := range n.Missing {
		if scope := n.Lookup(member.Scope); scope != nil {
			scope.Uses = slices.DeleteFunc(scope.Uses, func(use source.Span) bool {
				return slices.ContainsFunc(member.Uses, func(whole source.Span) bool { return whole.Contains(use) })
			})
		}
	}
	n.Missing = slices.DeleteFunc(n.Missing, func(m *Missing) bool { return len(m.Uses) == 0 })
}
