package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// sharedFiles are the files of an LLVM tree, outside the backends, that the model may read for any backend.
var sharedFiles = []string{
	"CMakeLists.txt", "cmake/**", "include/**", "utils/TableGen/**",
	"lib/**/{CMakeLists.txt,LLVMBuild.txt,*.h}", "lib/{CodeGen,MC,TargetParser}/**", "lib/Target/*",
	"lib/{Support/Triple,IR/DataLayout}.cpp",
}

// backendsConcerned returns the backends that a file outside all of them bears on.
func (w *Workspace) backendsConcerned(path string) []string {
	llvm := w.EnclosingLLVM(path)
	if llvm == nil {
		return w.backendsOfSibling(path)
	}
	rel := llvm.Rel(path)
	if slices.ContainsFunc(sharedFiles, func(glob string) bool { return doublestar.MatchUnvalidated(glob, rel) }) {
		return w.backendsOf(llvm)
	}
	return nil
}

// toolchainFiles are the files of a checkout, beside llvm/, that a target is wired into.
var toolchainFiles = []string{
	"cmake/**", "clang/lib/Basic/{CMakeLists.txt,Targets.*,Targets/**}", "clang/lib/{CodeGen/Targets,Driver}/**",
	"lld/ELF/{CMakeLists.txt,Target.*,Driver.cpp,Arch/**}",
}

// backendsOfSibling is backendsConcerned for a file of clang or lld, or a list of a project that is not LLVM.
func (w *Workspace) backendsOfSibling(path string) []string {
	for _, dir := range ancestors(path)[1:] {
		if root := filepath.Join(dir, "llvm"); isSourceTree(root) {
			if slices.ContainsFunc(toolchainFiles, func(glob string) bool { return doublestar.MatchUnvalidated(glob, relative(dir, path)) }) {
				return w.backendsOf(w.llvmAt(root))
			}
			return nil
		}
	}
	if strings.EqualFold(filepath.Base(path), "CMakeLists.txt") {
		return w.backendsBelow(filepath.Dir(path))
	}
	return nil
}
