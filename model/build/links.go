package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
)

// Features returns those of the backend's LLVM. With no LLVM, a backend that uses component groups
// can only be for one that has them.
func (b *Build) Features() (Features, error) {
	llvm, err := b.backend.NeedLLVM()
	if err == nil {
		return FeaturesOf(llvm)
	}
	if len(b.Project.Groups) > 0 || slices.ContainsFunc(b.Libraries, func(l *Library) bool { return len(l.AddTo) > 0 }) {
		return Features{ComponentGroups: true}, nil
	}
	return Features{}, err
}

// Description is a component of one of the backend's LLVMBuild.txt files.
type Description struct {
	*cmakescan.Section
	Dir string
}

// Name returns the name by which other components refer to it.
func (d Description) Name() cmakescan.Word { return d.Value("name") }

// IsLibrary reports whether the component has a library.
func (d Description) IsLibrary() bool { return strings.HasSuffix(d.Value("type").Text, "Library") }

func (b *Build) readDescriptions() {
	for _, path := range b.backend.Files() {
		if filepath.Base(path) != cmakescan.LLVMBuildName {
			continue
		}
		if file, err := b.backend.FS.Read(path); err == nil {
			parsed := cmakescan.ParseLLVMBuild(file)
			b.LLVMBuilds = append(b.LLVMBuilds, parsed)
			for _, section := range parsed.Components() {
				b.Descriptions = append(b.Descriptions, Description{section, filepath.Dir(path)})
			}
		}
	}
}

// DescriptionOf returns what an LLVMBuild.txt says of a library: under its name, or else in its folder.
func (b *Build) DescriptionOf(library *Library) (Description, bool) {
	i := slices.IndexFunc(b.Descriptions, func(d Description) bool { return d.IsLibrary() && LibraryName(d.Section) == library.Component() })
	if i < 0 {
		i = slices.IndexFunc(b.Descriptions, func(d Description) bool {
			return d.IsLibrary() && d.Dir == library.Dir.Path && b.Project.Library("LLVM"+LibraryName(d.Section)) == nil
		})
	}
	if i < 0 {
		return Description{}, false
	}
	return b.Descriptions[i], true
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
	return components.Find(name) != nil || b.isOtherTargets(llvm, name), nil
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
			if _, near := diag.Nearest(role, slices.Values([]string{own})); near || own != "" && strings.HasSuffix(role, own) {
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
