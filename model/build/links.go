package build

import (
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// Features returns those of the backend's LLVM. With no LLVM, a backend that uses component groups
// can only be for one that has them.
func (b *Build) Features() (features.CMake, error) {
	llvm, err := b.backend.NeedLLVM()
	if err == nil {
		return features.CMakeOf(llvm)
	}
	if len(b.Project.Groups) > 0 || slices.ContainsFunc(b.Libraries, func(l *Library) bool { return len(l.AddTo) > 0 }) {
		return features.CMake{ComponentGroups: true}, nil
	}
	return features.CMake{}, err
}

// linked returns the names of all that a library links, or would if its LLVMBuild.txt were read.
func (b *Build) linked(library *Library) []cmakescan.Word {
	description, _ := b.DescriptionOf(library)
	return slices.Concat(library.LinkComponents, library.LinkLibraries, description.List("required_libraries"))
}

// Links says whether a library links another of the backend's, by its name or by the one it should have.
func (b *Build) Links(library, other *Library) Answer {
	return names(b.linked(library), other.Component(), strings.TrimPrefix(b.ExpectedName(other), "LLVM"))
}

// names says whether words name a component, which has the given names.
func names(words []cmakescan.Word, component ...string) Answer {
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
	if b.Own(name) != nil || name == b.backend.Name || slices.Contains(pseudoComponents, folded) || strings.HasPrefix(folded, "alltargets") {
		return true, nil
	}
	llvm, err := b.backend.NeedLLVM()
	if err != nil {
		return false, err
	}
	components, err := ComponentsOf(llvm)
	if err != nil {
		return false, err
	}
	return components.Find(name) != nil || components.mayDeclare(name) || b.isOtherTargets(llvm, name), nil
}

// isOtherTargets reports whether name is another backend of the tree, or one of its libraries.
func (b *Build) isOtherTargets(llvm *model.LLVM, name string) bool {
	entries, _ := llvm.FS.List(llvm.Path("lib/Target"))
	return slices.ContainsFunc(entries, func(entry source.Entry) bool {
		if !entry.IsDir || entry.Name == b.backend.Name || !strings.HasPrefix(name, entry.Name) {
			return false
		}
		other := &model.Backend{Name: entry.Name, Dir: llvm.Path("lib/Target/" + entry.Name), FS: llvm.FS, LLVM: llvm, InTree: true}
		return name == entry.Name || Of(other).Own(name) != nil
	})
}

// MeantComponent returns the component that an unknown name is a misspelling of, or "".
func (b *Build) MeantComponent(name string) string {
	if bare, ok := strings.CutPrefix(name, "LLVM"); ok {
		if known, _ := b.IsComponent(bare); known {
			return bare
		}
	}
	var candidates []string
	for _, library := range b.Libraries {
		candidates = append(candidates, library.Component())
	}
	// The role tells which library a name of the backend's own means, however long the target's name is.
	if role, ok := strings.CutPrefix(name, b.backend.Name); ok {
		for _, candidate := range candidates {
			own := strings.TrimPrefix(candidate, b.backend.Name)
			if isNear(role, own) || own != "" && strings.HasSuffix(role, own) {
				return candidate
			}
		}
		return ""
	}
	if b.backend.LLVM != nil {
		if components, err := ComponentsOf(b.backend.LLVM); err == nil {
			for _, component := range components.All {
				candidates = append(candidates, component.Name, component.Alias)
			}
		}
	}
	near, _ := diag.Nearest(name, slices.Values(candidates))
	return near
}

// Uncarried returns the required_libraries of a library's LLVMBuild.txt that its CMake does not link.
func (b *Build) Uncarried(library *Library) []cmakescan.Word {
	description, _ := b.DescriptionOf(library)
	inCMake := slices.Concat(library.LinkComponents, library.LinkLibraries)
	return slices.DeleteFunc(slices.Clone(description.List("required_libraries")), func(required cmakescan.Word) bool {
		return names(inCMake, b.spellings(required.Text)...) != No
	})
}

// spellings returns every name of a component.
func (b *Build) spellings(name string) []string {
	if b.backend.LLVM != nil && b.Own(name) == nil {
		if components, err := ComponentsOf(b.backend.LLVM); err == nil && components.Find(name) != nil {
			return []string{components.Find(name).Name, components.Find(name).Alias}
		}
	}
	return []string{name}
}

// Reaches reports whether a library links another of the backend's, directly or through a third.
func (b *Build) Reaches(library, other *Library) bool {
	reached := []*Library{library}
	for i := 0; i < len(reached); i++ {
		for _, next := range b.Libraries {
			if b.Links(reached[i], next) != No && !slices.Contains(reached[1:], next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached[1:], other)
}

// LacksComponent reports whether a name of LINK_COMPONENTS resolves to nothing, and is itself the mistake.
func (b *Build) LacksComponent(name string) (bool, error) {
	known, err := b.IsComponent(name)
	isOwn := strings.HasPrefix(name, b.backend.Name)
	if isOwn && b.backend.LLVM == nil {
		err = nil
	}
	if known || err != nil || isOwn && b.LacksFolder() && b.MeantComponent(name) == "" {
		return false, err
	}
	// The library might be declared where the model does not see it.
	if err := b.AnyDoubt(); err != nil && b.MeantComponent(name) == "" {
		return false, err
	}
	return true, nil
}

// IsLinkedAs reports whether one of the backend's libraries links a component by that name.
func (b *Build) IsLinkedAs(component string) bool {
	return slices.ContainsFunc(b.Libraries, func(library *Library) bool { return names(b.linked(library), component) != No })
}

// IsMentioned reports whether the name of a library stands anywhere but in its declaration.
func (b *Build) IsMentioned(library *Library) bool {
	return b.IsLinkedAs(library.Component()) || b.Described(library.Component()).Section != nil ||
		slices.ContainsFunc(b.Project.Scripts, func(script *cmakescan.Script) bool {
			return slices.ContainsFunc(script.Commands, func(command *cmakescan.Command) bool {
				return command != library.Command && slices.Contains(cmakescan.Texts(command.Literals()), library.Name)
			})
		})
}

// LinksTargetLibrary reports whether LINK_COMPONENTS has one of the standard libraries of the backend.
func (b *Build) LinksTargetLibrary(library *Library) bool {
	return slices.ContainsFunc(library.LinkComponents, func(w cmakescan.Word) bool {
		own := b.Own(w.Text)
		return own != nil && b.HasRole(own) && !w.Maybe
	})
}

// Link returns the name of the list that holds a library's components, and the edit that adds some.
func (b *Build) Link(library *Library, components []string) (list string, edits []diag.Edit) {
	if cmake, _ := b.Features(); cmake.LLVMBuild {
		description, _ := b.DescriptionOf(library)
		return "required_libraries", description.Add("required_libraries", components...)
	}
	return "LINK_COMPONENTS", library.Link(components...)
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

// IsInGroup reports whether a component group's own LINK_COMPONENTS has the library.
func (b *Build) IsInGroup(library *Library) bool {
	return slices.ContainsFunc(b.Project.Groups, func(group *cmakescan.Group) bool { return names(group.LinkComponents, library.Component()) != No })
}
