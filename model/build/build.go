// Package build answers questions about how a backend, and the LLVM around it, are built.
package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// The types of cmakescan that answers are made of.
type (
	// Answer is Yes, No or Maybe.
	Answer = cmakescan.Answer
	// Library is a CMake target that compiles sources.
	Library = cmakescan.Library
	// Step is one tablegen() line.
	Step = cmakescan.Step
)

// The three answers.
const (
	No    = cmakescan.No
	Maybe = cmakescan.Maybe
	Yes   = cmakescan.Yes
)

// Build is what a backend's CMake files declare. A list whose name is in the wrong case, and one in
// a folder that is never added, count too: Library.Dir.Reached tells.
type Build struct {
	// Project may also hold what the folders above the backend declare. The other fields do not.
	Project   *cmakescan.Project
	Top       *cmakescan.Directory // its Script is nil when the backend has no CMakeLists.txt
	Libraries []*Library
	Steps     []*Step

	Unadded    []Unadded
	RootFaults []RootFault
	// LLVMBuilds holds the backend's LLVMBuild.txt files, and Descriptions their components.
	LLVMBuilds   []*cmakescan.LLVMBuild
	Descriptions []Description

	backend *model.Backend
	listed  map[string][]listing
}

type listing struct {
	library *Library
	answer  Answer
}

// Of returns the build of a backend. It needs no LLVM.
func Of(b *model.Backend) *Build {
	build, _ := buildOf(b)
	return build
}

var buildOf = model.PerBackend(func(b *model.Backend) (*Build, error) {
	project := cmakescan.Run(configFor(b))
	if project.Stopped != nil {
		b.FS.Refuse(project.Stopped.At, project.Stopped.Why)
	}
	build := &Build{Project: project, Top: project.Directory(b.Dir), backend: b, listed: map[string][]listing{}}
	for _, library := range project.Libraries {
		ours := b.Owns(library.Dir.Path)
		for _, path := range library.Sources {
			if name := build.SourceFile(path); b.Owns(name) {
				entry := listing{library, min(certainty(library.Maybe || path.Word.Maybe), library.Dir.Reached())}
				build.listed[name], ours = append(build.listed[name], entry), true
			}
		}
		if ours {
			build.Libraries = append(build.Libraries, library)
		}
	}
	for _, step := range project.Steps {
		if b.Owns(step.Dir.Path) || b.Owns(step.Root.Name) {
			build.Steps = append(build.Steps, step)
		}
	}
	build.readDescriptions()
	build.Unadded, build.RootFaults = build.findUnadded(), build.correctRoots()
	return build, nil
})

func certainty(maybe bool) Answer {
	if maybe {
		return Maybe
	}
	return Yes
}

// configFor starts at the backend itself when it is in an LLVM tree, and else at the top of the
// project around it.
func configFor(b *model.Backend) cmakescan.Config {
	config := cmakescan.Config{FS: b.FS, Top: b.Dir, Focus: b.Dir, Variables: map[string]string{}}
	for _, path := range b.Files() {
		if strings.EqualFold(filepath.Base(path), cmakescan.ListName) {
			config.Folders = append(config.Folders, filepath.Dir(path))
		}
	}
	home := model.NewWorkspace(b.FS).EnclosingLLVM(b.Dir)
	if home == nil && b.InTree {
		home = b.LLVM
	}
	if home == nil {
		config.Top = b.ProjectTop()
	}
	set := func(path string, names ...string) {
		for _, name := range names {
			config.Variables[name] = filepath.ToSlash(path)
		}
	}
	switch {
	case home != nil:
		set(home.Root, "LLVM_MAIN_SRC_DIR", "LLVM_SOURCE_DIR", "CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR")
		set(cmakescan.BuildDir(home.Root), "LLVM_BINARY_DIR", "CMAKE_BINARY_DIR", "PROJECT_BINARY_DIR")
	case config.Top != b.Dir:
		set(config.Top, "CMAKE_SOURCE_DIR")
		set(cmakescan.BuildDir(config.Top), "CMAKE_BINARY_DIR")
	}
	if llvm := b.LLVM; llvm != nil {
		config.Modules = llvm.ModulesDir()
		set(config.Modules, "LLVM_CMAKE_DIR", "LLVM_DIR")
		set(llvm.IncludeDir(), "LLVM_MAIN_INCLUDE_DIR", "LLVM_INCLUDE_DIR", "LLVM_INCLUDE_DIRS")
		if cmake, err := features.CMakeOf(llvm); err == nil {
			config.Keywords = cmake.LibraryKeywords
		}
	}
	return config
}

// SourceFile returns the file that a library's source stands for, or "" if that is not known.
// CMake adds the extension to a name that has none.
func (b *Build) SourceFile(path cmakescan.Path) string {
	if path.Name == "" || path.Built {
		return ""
	}
	if !model.IsCppSource(path.Name) && !b.backend.FS.IsFile(path.Name) {
		for _, extension := range []string{".c", ".cc", ".cpp", ".cxx", ".h"} {
			if b.backend.FS.IsFile(path.Name + extension) {
				return path.Name + extension
			}
		}
	}
	return path.Name
}

// Compiled says whether a source file is compiled, and into which library. The library is nil when
// none lists the file, and is set, with the answer No, when it is in a folder that is never added.
func (b *Build) Compiled(path string) (Answer, *Library) {
	var best listing
	for _, entry := range b.listed[path] {
		if best.library == nil || entry.answer > best.answer {
			best = entry
		}
	}
	if best.answer == No && (b.Doubt(filepath.Dir(path)) != nil || b.hasUnknownSources(path)) {
		return Maybe, best.library
	}
	return best.answer, best.library
}

func (b *Build) hasUnknownSources(path string) bool {
	return slices.ContainsFunc(b.Project.Libraries, func(library *Library) bool {
		return source.Within(library.Dir.Path, path) && slices.ContainsFunc(library.Sources, func(path cmakescan.Path) bool {
			return path.Name == "" && !strings.HasPrefix(path.Word.Text, "$<TARGET_OBJECTS:")
		})
	})
}

// Doubt returns an unknown if the list of dir, or of a folder of the backend above it, may do more
// than the model shows.
func (b *Build) Doubt(dir string) error {
	return b.firstDoubt(func(doubt cmakescan.Doubt) bool { return source.Within(doubt.Dir.Path, dir) })
}

// AnyDoubt is Doubt for all of the backend's folders.
func (b *Build) AnyDoubt() error { return b.firstDoubt(func(cmakescan.Doubt) bool { return true }) }

func (b *Build) firstDoubt(matters func(cmakescan.Doubt) bool) error {
	doubt := b.Project.Stopped
	for i := 0; doubt == nil && i < len(b.Project.Doubts); i++ {
		// The folders above matter only to a backend that leaves its build to them.
		if candidate := b.Project.Doubts[i]; (b.Top.Script == nil || b.backend.Owns(candidate.Dir.Path)) && matters(candidate) {
			doubt = &candidate
		}
	}
	return b.unknown(doubt)
}

// Stopped returns an unknown if the interpreter met one of its limits.
func (b *Build) Stopped() error { return b.unknown(b.Project.Stopped) }

// UnknownSources returns an unknown if it cannot be told of every file whether it is compiled.
func (b *Build) UnknownSources() error {
	for _, library := range b.Libraries {
		if b.hasUnknownSources(library.Dir.Path) {
			return model.Unknownf("some sources of %s are not known", library.Name)
		}
	}
	return b.AnyDoubt()
}

func (b *Build) unknown(doubt *cmakescan.Doubt) error {
	if doubt == nil {
		return nil
	}
	return model.Unknownf("%s:%d: %s", b.backend.Rel(doubt.At.File.Path), doubt.At.Line(), doubt.Why)
}

// IncludePath returns the source folders in which the backend's `#include`s are looked up, after the
// folder of the including file. It always has the backend's own folder: that CMake may fail to add
// it is one mistake, not one for each include. LLVM's include folder comes last.
func (b *Build) IncludePath() []string {
	var paths []cmakescan.Path
	for _, library := range b.Libraries {
		paths = slices.Concat(paths, library.Dir.IncludeDirs, library.IncludeDirs)
	}
	return b.searchPath(paths, "include")
}

// TableGenPath is IncludePath for the `include`s of a step. With a nil step, it is the usual path.
func (b *Build) TableGenPath(step *Step) []string {
	if step == nil {
		return b.searchPath(nil, "include", "lib/Target")
	}
	return b.searchPath(step.IncludeDirs, "include", "lib/Target")
}

func (b *Build) searchPath(paths []cmakescan.Path, ofLLVM ...string) []string {
	var last []string
	if llvm := b.backend.LLVM; llvm != nil {
		for _, name := range ofLLVM {
			for _, root := range []string{llvm.Overlay, llvm.Root} {
				if dir := filepath.Join(root, filepath.FromSlash(name)); root != "" && llvm.FS.IsDir(dir) {
					last = append(last, dir)
				}
			}
		}
	}
	var dirs []string
	for _, path := range append(slices.Clip(paths), cmakescan.Path{Name: b.backend.Dir}) {
		if path.Name != "" && !path.Built && !slices.Contains(dirs, path.Name) && !slices.Contains(last, path.Name) {
			dirs = append(dirs, path.Name)
		}
	}
	return append(dirs, last...)
}

// StepFor returns the step whose output an #include names, or nil.
func (b *Build) StepFor(include string) *Step {
	for _, step := range b.Steps {
		if step.Output.Name != "" && filepath.Base(step.Output.Name) == filepath.Base(include) {
			return step
		}
	}
	return nil
}
