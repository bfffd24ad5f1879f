package model

import (
	"fmt"
	"os"
	"path/filepath"

	"backendlint/internal/source"
)

// LLVM is the source tree or installation that backends are checked against.
type LLVM struct {
	Root      string // holds include/llvm
	Installed bool   // an install prefix: headers and CMake modules, but no lib/ sources
	// Overlay is a folder of patched copies of some of Root's files, which count in their place, or "".
	Overlay string
	FS      *source.FS

	facts facts
}

// Path joins a slash-separated name to the root, or to the overlay if that has such a file.
func (l *LLVM) Path(name string) string {
	if l.Overlay != "" {
		if path := filepath.Join(l.Overlay, filepath.FromSlash(name)); l.FS.IsFile(path) {
			return path
		}
	}
	return filepath.Join(l.Root, filepath.FromSlash(name))
}

// Rel is the inverse of Path, for messages.
func (l *LLVM) Rel(path string) string {
	if l.Overlay != "" && source.Within(l.Overlay, path) && !source.Within(l.Root, path) {
		return relative(l.Overlay, path)
	}
	return relative(l.Root, path)
}

// IncludeDir is where `#include "llvm/..."` and `include "llvm/..."` are found.
func (l *LLVM) IncludeDir() string { return l.Path("include") }

// ModulesDir holds AddLLVM.cmake and, in an installation, LLVMConfig.cmake and LLVMExports.cmake.
func (l *LLVM) ModulesDir() string {
	if !l.Installed {
		return l.Path("cmake/modules")
	}
	if dir := l.Path("lib64/cmake/llvm"); l.FS.IsDir(dir) {
		return dir
	}
	return l.Path("lib/cmake/llvm")
}

// Find returns the path of the first of names that exists, since LLVM moves its files over time.
func (l *LLVM) Find(names ...string) (string, error) {
	for _, name := range names {
		if path := l.Path(name); l.FS.IsFile(path) {
			return path, nil
		}
	}
	if l.Installed {
		return "", &UnknownError{Why: "an installed LLVM has no " + names[0], Enable: "pass --llvm with a source tree"}
	}
	return "", Unknownf("this LLVM has no %s", names[0])
}

// The marks of a whole LLVM are files that no backend patches, so a folder of patched files has none.
const (
	headersMark = "include/llvm/Target/TargetMachine.h"
	sourcesMark = "cmake/modules/AddLLVM.cmake"
)

func hasMark(dir, mark string) bool {
	// Not FS.IsFile: that would list, and report as unreadable, every folder above the backend.
	_, err := os.Stat(filepath.Join(dir, filepath.FromSlash(mark)))
	return err == nil
}

func isSourceTree(dir string) bool { return hasMark(dir, headersMark) && hasMark(dir, sourcesMark) }

func (w *Workspace) llvmAt(root string) *LLVM {
	return w.llvms.Value(root, func() *LLVM { return &LLVM{Root: root, Installed: !isSourceTree(root), FS: w.llvmFS(root)} })
}

// OpenLLVM returns the LLVM that dir names: a source tree, a checkout that holds one, an install
// prefix, a build folder of LLVM, or the lib/cmake/llvm of either.
func (w *Workspace) OpenLLVM(dir string) (*LLVM, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	candidates := []string{root, filepath.Join(root, "llvm")}
	if hasMark(root, "LLVMConfig.cmake") {
		// Distributions link to that folder from other places.
		prefix := filepath.Join(root, "..", "..", "..")
		root = filepath.Join(source.RealPath(root), "..", "..", "..")
		candidates = append(candidates, prefix, root)
	}
	if tree := readCache(filepath.Join(root, cacheName))["LLVM_SOURCE_DIR"]; tree != "" {
		candidates = append(candidates, tree)
	}
	for _, candidate := range candidates {
		if hasMark(candidate, headersMark) {
			return w.llvmAt(candidate), nil
		}
	}
	return nil, fmt.Errorf("%s is neither an LLVM source tree nor an install prefix: it has no %s", dir, headersMark)
}

// EnclosingLLVM returns the source tree that an absolute path lies in, or nil.
func (w *Workspace) EnclosingLLVM(path string) *LLVM {
	for _, dir := range ancestors(path) {
		if isSourceTree(dir) {
			return w.llvmAt(dir)
		}
	}
	return nil
}
