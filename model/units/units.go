// Package units joins the build with the C++: which files go into each library, and which generated
// files they include, with which macros.
package units

import (
	"cmp"
	"slices"

	"backendlint/cmakescan"
	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
)

// Unit is a library with the C++ that goes into it.
type Unit struct {
	*build.Library
	// Files holds its sources, as they will be once its list is put right.
	Files []*cppscan.File
	// Inclusions holds the #includes of the sources, and of the backend's headers that they reach.
	Inclusions []Inclusion
}

// Inclusion is one #include.
type Inclusion struct {
	cppscan.Include
	From *cppscan.File
	// Found is the file of the backend, or of the project around it, that it names, or "".
	Found string
	// Step generates the file, if none was found.
	Step *build.Step
	// Maybe says that it is reached only under an #if, or from a source that is not always compiled.
	Maybe bool
}

// GeneratorByGuards returns the generator whose guards are defined for the #include, or "".
func (i Inclusion) GeneratorByGuards() string {
	for _, macro := range i.Defined {
		if generator := build.GeneratorByGuard(macro.Name); generator != "" {
			return generator
		}
	}
	return ""
}

// Generator returns the generator that the #include appears to want, or "".
func (i Inclusion) Generator() string {
	return cmp.Or(build.GeneratorByName(i.Path), i.GeneratorByGuards())
}

// Of returns a unit for each library that is built, or has to be.
func Of(b *model.Backend) []*Unit {
	all, _ := unitsOf(b)
	return all
}

var unitsOf = model.PerBackend(func(backend *model.Backend) ([]*Unit, error) {
	b := build.Of(backend)
	var all []*Unit
	for _, library := range b.Libraries {
		if b.Live(library.Dir) != build.No {
			unit := &Unit{Library: library, Files: sourcesOf(b, library)}
			unit.Inclusions = inclusionsOf(b, unit)
			all = append(all, unit)
		}
	}
	return all, nil
})

// UsesOf returns the #includes of a step's output.
func UsesOf(b *model.Backend, step *build.Step) []Inclusion {
	var uses []Inclusion
	for _, unit := range Of(b) {
		for _, inclusion := range unit.Inclusions {
			if inclusion.Step == step {
				uses = append(uses, inclusion)
			}
		}
	}
	return uses
}

func sourcesOf(b *build.Build, library *build.Library) []*cppscan.File {
	var paths []string
	for _, path := range library.Sources {
		paths = append(paths, b.SourceFile(path))
	}
	for _, absent := range b.Absent {
		if absent.Library == library && len(absent.Meant) > 0 {
			paths = append(paths, absent.Meant[0])
		}
	}
	for _, unlisted := range b.Unlisted {
		if unlisted.Library != library {
			continue
		}
		if d := DefinitionsOf(b.Backend, unlisted.Path); d.Needed != "" || d.CopyOf == "" && build.MustList(library, unlisted.Path) {
			paths = append(paths, unlisted.Path)
		}
	}
	var files []*cppscan.File
	for _, path := range paths {
		if file := cxx.Of(b.Backend).File(path); file != nil && model.IsCppSource(path) {
			files = append(files, file)
		}
	}
	return files
}

// inclusionsOf puts those first that are certain, and each after the one that leads to its file.
func inclusionsOf(b *build.Build, unit *Unit) []Inclusion {
	program := cxx.Of(b.Backend)
	var inclusions []Inclusion
	seen := map[*cppscan.File]bool{}
	add := func(file *cppscan.File, maybe bool) {
		if seen[file] || !program.Owns(file) {
			return
		}
		seen[file] = true
		for _, include := range file.Includes {
			inclusion := Inclusion{Include: include, From: file, Maybe: maybe || file.IsConditional(include.Span)}
			if !cxx.IsLLVMHeader(include.Path) {
				if inclusion.Found = program.Resolve(file, include); inclusion.Found == "" {
					inclusion.Step = b.StepFor(include.Path)
				}
			}
			inclusions = append(inclusions, inclusion)
		}
	}
	for _, src := range unit.Files {
		if !slices.ContainsFunc(unit.Sources, func(p cmakescan.Path) bool { return p.Word.Maybe && p.Name == src.Source.Path }) {
			for file := range program.SureClosure(src) {
				add(file, false)
			}
		}
	}
	for _, src := range unit.Files {
		for file := range program.Closure(src) {
			add(file, true)
		}
	}
	return inclusions
}

// IsIncluded reports whether a library reaches a file by #include.
func IsIncluded(b *model.Backend, path string) bool {
	return slices.ContainsFunc(Of(b), func(unit *Unit) bool {
		return slices.ContainsFunc(unit.Inclusions, func(inclusion Inclusion) bool { return inclusion.Found == path })
	})
}
