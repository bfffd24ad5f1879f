package build

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
)

// Questions about the backend's LLVMBuild.txt files.

// LLVMBuildIn returns the LLVMBuild.txt of one of the backend's folders, or nil.
func (b *Build) LLVMBuildIn(dir string) *cmakescan.LLVMBuild {
	for _, file := range b.LLVMBuilds {
		if filepath.Dir(file.File.Path) == dir {
			return file
		}
	}
	return nil
}

// Described returns the backend's first component of a name. Its Section is nil if there is none.
func (b *Build) Described(name string) Description {
	for _, description := range b.Descriptions {
		if description.Name().Text == name {
			return description
		}
	}
	return Description{}
}

// describedNames returns the names by which an LLVMBuild.txt can refer to a component.
func (b *Build) describedNames() ([]string, error) {
	components, err := ComponentsOf(b.backend.LLVM)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, description := range b.Descriptions {
		names = append(names, description.Name().Text)
	}
	for _, component := range components.All {
		names = append(names, cmp.Or(component.Alias, component.Name))
	}
	return names, nil
}

// IsDescribed reports whether llvm-build knows a component by exactly that name.
func (b *Build) IsDescribed(name string) (bool, error) {
	if b.Described(name).Section != nil {
		return true, nil
	}
	if b.backend.LLVM.Installed {
		return false, &model.UnknownError{Why: "an installed LLVM has no LLVMBuild.txt files", Enable: "pass --llvm with a source tree"}
	}
	names, err := b.describedNames()
	return slices.Contains(names, name) || b.isOtherTargets(b.backend.LLVM, name), err
}

// MeantDescribed is MeantComponent for llvm-build's names.
func (b *Build) MeantDescribed(name string) string {
	meant := b.MeantComponent(name)
	if known, _ := b.IsComponent(name); known {
		meant = name
	}
	names, _ := b.describedNames()
	for _, spelling := range b.spellings(meant) {
		if i := slices.IndexFunc(names, func(other string) bool { return spelling != "" && strings.EqualFold(other, spelling) }); i >= 0 {
			return names[i]
		}
	}
	return ""
}

// isRead reports whether the subdirectories lead to a folder's LLVMBuild.txt.
func (b *Build) isRead(dir string) bool {
	return dir == b.backend.Dir || slices.ContainsFunc(b.LLVMBuilds, func(file *cmakescan.LLVMBuild) bool {
		above := filepath.Dir(file.File.Path)
		return above != dir && source.Within(above, dir) &&
			slices.ContainsFunc(file.Common().List("subdirectories"), func(w cmakescan.Word) bool { return filepath.Join(above, w.Text) == dir }) && b.isRead(above)
	})
}

// IsRequired reports whether a component of the backend's that llvm-build reads requires another.
func (b *Build) IsRequired(name string) bool {
	return slices.ContainsFunc(b.Descriptions, func(d Description) bool {
		return cmakescan.Has(d.List("required_libraries"), name) == Yes && b.isRead(d.Dir)
	})
}

// CycleFrom returns a requirement of d that leads back to it, if d is the last of the cycle's components.
func (b *Build) CycleFrom(d Description) (cmakescan.Word, bool) {
	position := func(name string) int {
		return slices.IndexFunc(b.Descriptions, func(other Description) bool { return other.Name().Text == name })
	}
	own, seen := position(d.Name().Text), map[int]bool{}
	var leadsBack func(cmakescan.Word) bool
	leadsBack = func(word cmakescan.Word) bool {
		i := position(word.Text)
		if i < 0 || i >= own || seen[i] {
			return i == own
		}
		seen[i] = true
		return slices.ContainsFunc(b.Descriptions[i].List("required_libraries"), leadsBack)
	}
	required := d.List("required_libraries")
	if i := slices.IndexFunc(required, leadsBack); i >= 0 {
		return required[i], true
	}
	return cmakescan.Word{}, false
}

// Part is an optional part of a backend, which LLVM's CMake detects by a file.
type Part struct {
	Name    string // as in has_asmprinter
	Mark    string
	Present bool
}

// Parts returns the parts that a TargetGroup has a setting for.
func (b *Build) Parts() []Part {
	parts := []Part{{Name: "asmprinter", Mark: "*AsmPrinter.cpp"}, {Name: "asmparser", Mark: "AsmParser/CMakeLists.txt"}, {Name: "disassembler", Mark: "Disassembler/CMakeLists.txt"}}
	for i, part := range parts {
		parts[i].Present = slices.ContainsFunc(b.backend.Files(), func(file string) bool {
			matches, _ := path.Match(strings.ToLower(part.Mark), strings.ToLower(b.backend.Rel(file)))
			return matches
		})
	}
	return parts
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
	for _, path := range b.backend.Files() { // parents come first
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

func (b *Build) hasBrokenDescription() bool {
	return slices.ContainsFunc(b.LLVMBuilds, func(file *cmakescan.LLVMBuild) bool { return len(file.Errors) > 0 })
}
