package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"backendlint/internal/source"
)

// sharedFiles are the files of an LLVM tree, outside the backends, that the model may read for any backend.
var sharedFiles = []string{
	"CMakeLists.txt", "cmake/**", "include/**", "utils/TableGen/**",
	"lib/**/{CMakeLists.txt,LLVMBuild.txt,*.h}", "lib/{CodeGen,MC,TableGen,TargetParser}/**", "lib/Target/*",
	"lib/{Support/Triple,IR/DataLayout,Object/ELF}.cpp",
}

// projectFiles are those of the projects beside LLVM.
var projectFiles = map[Project]string{
	SharedCMake: "**",
	Clang:       "{include/clang/Basic,lib/Basic,lib/CodeGen,lib/Driver}/**",
	LLD:         "ELF/**",
}

// backendsConcerned returns the backends that a file outside all of them bears on.
func (w *Workspace) backendsConcerned(path string) []string {
	for _, dir := range ancestors(path)[1:] {
		for _, root := range []string{dir, filepath.Join(dir, "llvm")} {
			if isSourceTree(root) {
				if llvm := w.llvmAt(root); llvm.isShared(path) {
					return narrowByName(w.backendsOf(llvm), path)
				}
				return nil
			}
			if isOverlay(root) && IsSource(path) {
				return w.backendsBelow(dir)
			}
		}
		if hasMark(dir, ".git") {
			break
		}
	}
	if strings.EqualFold(filepath.Base(path), "CMakeLists.txt") {
		return w.backendsBelow(filepath.Dir(path))
	}
	return nil
}

// narrowByName leaves one backend, if path is its intrinsics or its part of clang or lld.
func narrowByName(dirs []string, path string) []string {
	stem, isTablegen := strings.CutSuffix(filepath.Base(path), ".td")
	if folder := filepath.Base(filepath.Dir(path)); !isTablegen && (folder == "Targets" || folder == "Arch") {
		stem = "Intrinsics" + strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	if i := slices.IndexFunc(dirs, func(dir string) bool { return stem == "Intrinsics"+filepath.Base(dir) }); i >= 0 {
		return dirs[i : i+1]
	}
	return dirs
}

func (l *LLVM) isShared(path string) bool {
	for project, glob := range projectFiles {
		if dir := l.ProjectDir(project); dir != "" && source.Within(dir, path) {
			return doublestar.MatchUnvalidated(glob, relative(dir, path))
		}
	}
	return slices.ContainsFunc(sharedFiles, func(glob string) bool { return doublestar.MatchUnvalidated(glob, relative(l.Root, path)) })
}
