// Package build says what a backend's CMake files declare: libraries, sources, tablegen steps and
// include paths. It reads no C++.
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
	Backend *model.Backend
	// Project may also hold what the folders above the backend declare. The other fields do not.
	Project   *cmakescan.Project
	Top       *cmakescan.Directory // its Script is nil when the backend has no CMakeLists.txt
	Libraries []*Library
	Steps     []*Step

	// The places where the lists and the files disagree. The other answers take the lists as they were meant.
	Unadded    []Unadded
	Copies     []Copy
	Absent     []Absent
	Unlisted   []Unlisted
	WrongRoots []WrongRoot

	// LLVMBuilds holds the backend's LLVMBuild.txt files, and Descriptions their components.
	LLVMBuilds   []*cmakescan.LLVMBuild
	Descriptions []Description

	listed  map[string][]listing
	foreign error
}

type listing struct {
	library *Library
	answer  Answer
}

// Of returns the build of a backend. It needs no LLVM.
func Of(b *model.Backend) *Build {
	shared, _ := buildOf(b)
	// What the caller reads through Backend is then its own dependency, so an edit of C++ keeps the build.
	build := *shared
	build.Backend = b
	return &build
}

var buildOf = model.PerBackend(func(backend *model.Backend) (*Build, error) {
	project := cmakescan.Run(configFor(backend))
	if project.Stopped != nil {
		backend.FS.Refuse(project.Stopped.At, project.Stopped.Why)
	}
	b := &Build{Project: project, Top: project.Directory(backend.Dir), Backend: backend, listed: map[string][]listing{}}
	b.Copies = b.findCopies()
	for _, library := range project.Libraries {
		if !b.IsInCopy(library.Dir.Path) {
			b.addLibrary(library)
		}
	}
	for _, step := range project.Steps {
		if (backend.Owns(step.Dir.Path) || backend.Owns(step.Root.Name)) && !b.IsInCopy(step.Dir.Path) {
			b.Steps = append(b.Steps, step)
		}
	}
	b.foreign = b.findForeignBuild()
	b.readDescriptions()
	b.Unadded, b.WrongRoots = b.findUnadded(), b.correctRoots()
	b.compareSources()
	return b, nil
})

// addLibrary keeps a library that the backend declares, or that compiles one of its files.
func (b *Build) addLibrary(library *Library) {
	ours := b.Backend.Owns(library.Dir.Path)
	for _, path := range library.Sources {
		if name := b.SourceFile(path); b.Backend.Owns(name) {
			entry := listing{library, min(certainty(library.Maybe || path.Word.Maybe), library.Dir.Reached())}
			b.listed[name], ours = append(b.listed[name], entry), true
		}
	}
	if ours {
		b.Libraries = append(b.Libraries, library)
	}
}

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
	set := func(path string, names ...string) {
		for _, name := range names {
			config.Variables[name] = filepath.ToSlash(path)
		}
	}
	if root := treeAround(b); root != "" {
		set(root, "LLVM_MAIN_SRC_DIR", "LLVM_SOURCE_DIR", "CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR")
		set(cmakescan.BuildDir(root), "LLVM_BINARY_DIR", "CMAKE_BINARY_DIR", "PROJECT_BINARY_DIR")
	} else if config.Top = b.ProjectTop(); config.Top != b.Dir {
		set(config.Top, "CMAKE_SOURCE_DIR")
		set(cmakescan.BuildDir(config.Top), "CMAKE_BINARY_DIR")
	}
	llvm := b.LLVM
	if llvm == nil {
		return config
	}
	config.Modules = llvm.ModulesDir()
	set(config.Modules, "LLVM_CMAKE_DIR", "LLVM_DIR")
	set(llvm.IncludeDir(), "LLVM_MAIN_INCLUDE_DIR", "LLVM_INCLUDE_DIR", "LLVM_INCLUDE_DIRS")
	if cmake, err := features.CMakeOf(llvm); err == nil {
		config.Keywords = cmake.LibraryKeywords
	}
	if version := features.VersionOf(llvm); version.Major != "" {
		config.LLVM = map[string]string{
			"LLVM_VERSION_MAJOR": version.Major, "LLVM_VERSION_MINOR": version.Minor, "LLVM_VERSION_PATCH": version.Patch,
			"LLVM_VERSION": strings.TrimSuffix(version.String(), version.Suffix), "LLVM_PACKAGE_VERSION": version.String(),
		}
	}
	return config
}

// treeAround returns the root of the LLVM tree, or of the overlay, that the backend lies in, or "".
func treeAround(b *model.Backend) string {
	if home := model.NewWorkspace(b.FS).EnclosingLLVM(b.Dir); home != nil {
		return home.Root
	}
	switch {
	case b.InTree:
		return b.LLVM.Root
	case b.IsInCheckout() && filepath.Dir(b.Dir) == filepath.Join(b.LLVM.Overlay, "lib", "Target"):
		return b.LLVM.Overlay
	}
	return ""
}

// otherBuildFiles are those of Make, Automake, Meson, Bazel, GN and SCons.
var otherBuildFiles = strings.Fields(`Makefile makefile GNUmakefile Makefile.am Makefile.in meson.build
	BUILD BUILD.bazel BUILD.gn SConscript`)

// Foreign returns an unknown if something other than CMake builds the backend. Then nothing is known
// of what is compiled, with which include path, or into which program.
func (b *Build) Foreign() error { return b.foreign }

func (b *Build) findForeignBuild() error {
	if b.Backend.InTree || len(b.Libraries) > 0 {
		return nil
	}
	dirs := []string{b.Backend.Dir}
	for top := source.Repository(b.Backend.Dir); top != "" && dirs[len(dirs)-1] != top && source.Within(top, dirs[len(dirs)-1]); {
		dirs = append(dirs, filepath.Dir(dirs[len(dirs)-1]))
	}
	for _, dir := range dirs {
		if cmakescan.ListIn(b.Backend.FS, dir) != "" {
			return nil
		}
		for _, name := range otherBuildFiles {
			if path := filepath.Join(dir, name); b.Backend.FS.IsFile(path) {
				return model.Unknownf("the backend is built by %s, and only CMake is read", b.Backend.Rel(path))
			}
		}
	}
	return nil
}

// Doubt returns an unknown if the list of dir, or of a folder of the backend above it, may do more
// than the model shows.
func (b *Build) Doubt(dir string) error {
	return b.firstDoubt(func(doubt cmakescan.Doubt) bool { return source.Within(doubt.Dir.Path, dir) })
}

// AnyDoubt is Doubt for all of the backend's folders.
func (b *Build) AnyDoubt() error { return b.firstDoubt(func(cmakescan.Doubt) bool { return true }) }

func (b *Build) firstDoubt(matters func(cmakescan.Doubt) bool) error {
	if b.Project.Stopped != nil {
		return b.Unknown(*b.Project.Stopped)
	}
	i := slices.IndexFunc(b.Project.Doubts, func(doubt cmakescan.Doubt) bool {
		// The folders above matter only to a backend that leaves its build to them.
		return (b.Top.Script == nil || b.Backend.Owns(doubt.Dir.Path)) && !b.IsInCopy(doubt.Dir.Path) && matters(doubt)
	})
	if i >= 0 {
		return b.Unknown(b.Project.Doubts[i])
	}
	return b.foreign
}

// Unknown returns a doubt as the reason for a skipped check.
func (b *Build) Unknown(doubt cmakescan.Doubt) error {
	return model.Unknownf("%s:%d: %s", b.Backend.Rel(doubt.At.File.Path), doubt.At.Line(), doubt.Why)
}
