package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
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
	for _, path := range b.Backend.Files() { // parents come first
		if filepath.Base(path) != cmakescan.LLVMBuildName || b.IsInCopy(path) {
			continue
		}
		if file, err := b.Backend.FS.Read(path); err == nil {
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
