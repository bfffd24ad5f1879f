package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// sharedFiles are the files of an LLVM tree, outside the backends, that every backend is wired into.
const sharedFiles = "{CMakeLists.txt,lib/Target/{CMakeLists,LLVMBuild}.txt,include/llvm/IR/RuntimeLibcalls.td," +
	"include/llvm/{ADT,TargetParser}/Triple.h,lib/{Support,TargetParser}/{Triple,TargetDataLayout}.cpp}"

// backendsConcerned returns the backends that a file outside all of them bears on.
func (w *Workspace) backendsConcerned(path string) []string {
	llvm := w.EnclosingLLVM(path)
	if checkout, _, ok := strings.Cut(filepath.ToSlash(path), "/clang/lib/Basic/Targets/"); ok && llvm == nil {
		llvm = w.EnclosingLLVM(filepath.Join(filepath.FromSlash(checkout), "llvm"))
	}
	if llvm == nil {
		return nil
	}
	rel := llvm.Rel(path)
	if doublestar.MatchUnvalidated(sharedFiles, rel) {
		return w.backendsOf(llvm)
	}
	return slices.DeleteFunc(w.backendsOf(llvm), func(dir string) bool {
		name := filepath.Base(dir)
		return rel != "include/llvm/IR/Intrinsics"+name+".td" &&
			!strings.HasSuffix(strings.TrimSuffix(rel, filepath.Ext(rel)), "clang/lib/Basic/Targets/"+name)
	})
}
