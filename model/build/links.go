package build

import (
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// Features returns those of the backend's LLVM. With no LLVM, a backend that uses component groups
// can only be for one that has them.
func (b *Build) Features() (features.CMake, error) {
	llvm, err := b.Backend.NeedLLVM()
	if err == nil {
		return features.CMakeOf(llvm)
	}
	if len(b.Project.Groups) > 0 || slices.ContainsFunc(b.Libraries, func(l *Library) bool { return len(l.AddTo) > 0 }) {
		return features.CMake{ComponentGroups: true}, nil
	}
	return features.CMake{}, err
}

// Linked returns the names of all that a library links, or would if its LLVMBuild.txt were read.
func (b *Build) Linked(library *Library) []cmakescan.Word {
	description, _ := b.DescriptionOf(library)
	return slices.Concat(library.LinkComponents, library.LinkLibraries, description.List("required_libraries"))
}

// Links says whether a library links another of the backend's, by its name or by the one it should have.
func (b *Build) Links(library, other *Library) Answer {
	return Names(b.Linked(library), other.Component(), strings.TrimPrefix(b.ExpectedName(other), "LLVM"))
}

// Names says whether words name a component, which has the given names.
func Names(words []cmakescan.Word, component ...string) Answer {
	found := No
	for _, word := range words {
		matches := slices.ContainsFunc(component, func(name string) bool {
			return name != "" && strings.EqualFold(strings.TrimPrefix(word.Text, "LLVM"), name)
		})
		if matches || !word.Known() {
			found = max(found, certainty(!word.Sure()))
		}
	}
	return found
}

// Own returns the backend's library that a component's name stands for, or nil.
func (b *Build) Own(component string) *Library {
	for _, library := range b.Project.Libraries {
		if b.IsInCopy(library.Dir.Path) {
			continue
		}
		if strings.EqualFold(library.Name, "LLVM"+component) || strings.EqualFold(b.ExpectedName(library), "LLVM"+component) ||
			cmakescan.Has(library.Alias, component) != No {
			return library
		}
	}
	return nil
}

// pseudoComponents are the names that llvm_map_components_to_libnames expands.
var pseudoComponents = []string{"all", "backend", "engine", "native", "nativecodegen", "alltargets"}

// IsComponent reports whether name is one that LINK_COMPONENTS can resolve.
func (b *Build) IsComponent(name string) (bool, error) {
	folded := strings.ToLower(name)
	if b.Own(name) != nil || name == b.Backend.Name || slices.Contains(pseudoComponents, folded) || strings.HasPrefix(folded, "alltargets") {
		return true, nil
	}
	llvm, err := b.Backend.NeedLLVM()
	if err != nil {
		return false, err
	}
	components, err := ComponentsOf(llvm)
	if err != nil {
		return false, err
	}
	if component := components.Find(name); component != nil && b.Project.FindsLLVM {
		return strings.EqualFold(component.Name, name), nil // an installed LLVM resolves no alias
	}
	return components.Find(name) != nil || components.mayDeclare(name) || b.IsOtherTargets(llvm, name), nil
}

// IsOtherTargets reports whether name is another backend of the tree, or one of its libraries.
func (b *Build) IsOtherTargets(llvm *model.LLVM, name string) bool {
	entries, _ := llvm.FS.List(llvm.Path("lib/Target"))
	return slices.ContainsFunc(entries, func(entry source.Entry) bool {
		if !entry.IsDir || entry.Name == b.Backend.Name || !strings.HasPrefix(name, entry.Name) {
			return false
		}
		other := &model.Backend{Name: entry.Name, Dir: llvm.Path("lib/Target/" + entry.Name), FS: llvm.FS, LLVM: llvm, InTree: true}
		return name == entry.Name || Of(other).Own(name) != nil
	})
}

// Spellings returns every name of a component.
func (b *Build) Spellings(name string) []string {
	if b.Backend.LLVM != nil && b.Own(name) == nil {
		if components, err := ComponentsOf(b.Backend.LLVM); err == nil && components.Find(name) != nil {
			return []string{components.Find(name).Name, components.Find(name).Alias}
		}
	}
	return []string{name}
}

// IsLinkedAs reports whether one of the backend's libraries links a component by that name.
func (b *Build) IsLinkedAs(component string) bool {
	return slices.ContainsFunc(b.Libraries, func(library *Library) bool { return Names(b.Linked(library), component) != No })
}

// Group returns the component group that may have that name, or nil.
func (b *Build) Group(name string) *cmakescan.Group {
	for _, group := range b.Project.Groups {
		if group.Name.Text == name || !group.Name.Known() {
			return group
		}
	}
	return nil
}
