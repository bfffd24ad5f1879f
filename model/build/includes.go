package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Unit is a library with the C++ that goes into it.
type Unit struct {
	*Library
	Files []*cppscan.File // its sources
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
	Step *Step
	// Maybe says that it is reached only under an #if, or from a source that is not always compiled.
	Maybe bool
}

// Units returns a unit for each library that is built, or has to be.
func Units(b *model.Backend) []*Unit {
	all, _ := units(b)
	return all
}

var units = model.PerBackend(func(backend *model.Backend) ([]*Unit, error) {
	b := Of(backend)
	var all []*Unit
	for _, library := range b.Libraries {
		if b.Live(library.Dir) != No {
			unit := &Unit{Library: library, Files: b.sourcesOf(library)}
			b.followIncludes(unit)
			all = append(all, unit)
		}
	}
	return all, nil
})

func (b *Build) followIncludes(unit *Unit) {
	dirs := b.searchPath(searchedBy(unit.Library))
	seen := map[*cppscan.File]bool{}
	// What is certainly reached is followed first, so that a header is doubted only if it must be.
	var certain, doubtful []*cppscan.File
	for _, file := range unit.Files {
		if slices.ContainsFunc(unit.Sources, func(p cmakescan.Path) bool { return p.Word.Maybe && p.Name == file.Source.Path }) {
			doubtful = append(doubtful, file)
		} else {
			certain = append(certain, file)
		}
	}
	for len(certain)+len(doubtful) > 0 {
		queue, maybe := &certain, len(certain) == 0
		if maybe {
			queue = &doubtful
		}
		file := (*queue)[0]
		if *queue = (*queue)[1:]; seen[file] {
			continue
		}
		seen[file] = true
		for _, include := range file.Includes {
			inclusion := Inclusion{Include: include, From: file, Maybe: maybe || file.IsConditional(include.Span)}
			if !strings.HasPrefix(include.Path, "llvm/") {
				if inclusion.Found = b.find(inclusion, dirs); inclusion.Found == "" {
					inclusion.Step = b.StepFor(include.Path)
				} else if header := code.Of(b.backend).File(inclusion.Found); header != nil && inclusion.Maybe {
					doubtful = append(doubtful, header)
				} else if header != nil {
					certain = append(certain, header)
				}
			}
			unit.Inclusions = append(unit.Inclusions, inclusion)
		}
	}
}

func searchedBy(library *Library) []cmakescan.Path {
	return slices.Concat(library.Dir.Own, library.Dir.IncludeDirs, library.IncludeDirs)
}

func (b *Build) find(inclusion Inclusion, dirs []string) string {
	if inclusion.Angled && filepath.Ext(inclusion.Path) == "" {
		return "" // of the standard library
	}
	if !inclusion.Angled {
		dirs = append([]string{filepath.Dir(inclusion.From.Source.Path)}, dirs...)
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, inclusion.Path); b.backend.FS.IsFile(path) {
			return path
		}
	}
	return ""
}

// OffPath returns an #include that the compiler would find if the library's include path had the
// backend's folder and its twin in the build folder, and does not find as it is.
func (b *Build) OffPath(unit *Unit) (*Inclusion, error) {
	var dirs []string
	paths := searchedBy(unit.Library)
	for _, path := range paths {
		if !path.Built {
			dirs = append(dirs, path.Name)
		}
	}
	hasSources := slices.Contains(dirs, b.backend.Dir)
	for _, inclusion := range unit.Inclusions {
		off := inclusion.Found != "" && !hasSources && b.find(inclusion, dirs) == ""
		if step := inclusion.Step; step != nil && step.Output.Name == b.backend.Path(inclusion.Path) {
			off = !slices.ContainsFunc(paths, func(path cmakescan.Path) bool {
				return path.Built == step.Output.Built && filepath.Join(path.Name, inclusion.Path) == step.Output.Name
			})
		}
		if !off || inclusion.Maybe {
			continue
		}
		if slices.Contains(dirs, "") || slices.ContainsFunc(b.Project.Doubts, func(d cmakescan.Doubt) bool { return source.Within(d.Dir.Path, unit.Dir.Path) }) {
			return nil, model.Unknownf("the include path of %s is not known", unit.Name)
		}
		return &inclusion, b.AnyDoubt()
	}
	return nil, nil
}

// CodeGenInclude returns an #include of llvm/CodeGen in a unit of the MC layer that does not link
// CodeGen, and the #include in the unit's own folder that leads to it. Both are nil if there is none.
func (b *Build) CodeGenInclude(unit *Unit) (entry, header *Inclusion) {
	if role := roles[b.backend.Rel(unit.Dir.Path)]; role == "" || role == "CodeGen" || role == "TargetMCA" || names(b.linked(unit.Library), "CodeGen") != No {
		return nil, nil
	}
	i := slices.IndexFunc(unit.Inclusions, func(inclusion Inclusion) bool {
		name, ok := strings.CutPrefix(inclusion.Path, "llvm/CodeGen/")
		// The types were a library of their own before they had a folder of their own.
		return ok && name != "MachineValueType.h" && name != "LowLevelType.h"
	})
	if i < 0 {
		return nil, nil
	}
	header = &unit.Inclusions[i]
	for i >= 0 {
		entry = &unit.Inclusions[i]
		if source.Within(unit.Dir.Path, entry.From.Source.Path) {
			break
		}
		i = slices.IndexFunc(unit.Inclusions[:i], func(earlier Inclusion) bool { return earlier.Found == entry.From.Source.Path })
	}
	return entry, header
}
