package model

import (
	"path/filepath"

	"backendlint/internal/source"
)

// Project is a part of llvm-project that lies beside llvm or, in old trees, in its tools folder.
type Project string

// The projects that a backend is wired into.
const (
	Clang       Project = "clang"
	LLD         Project = "lld"
	SharedCMake Project = "cmake" // the modules that the projects share
)

// ProjectDir returns the folder of a project's sources, or "" if the checkout lacks it.
func (l *LLVM) ProjectDir(project Project) string {
	if l.Installed {
		return ""
	}
	return projectDir(l.FS, l.Root, project)
}

// ProjectFile returns the path of a project's file, or "" if there is none. The overlay's comes first.
func (l *LLVM) ProjectFile(project Project, name string) string {
	for _, dir := range l.projectDirs(project) {
		if path := filepath.Join(dir, filepath.FromSlash(name)); l.FS.IsFile(path) {
			return path
		}
	}
	return ""
}

// ProjectFiles returns the paths of the files in a folder of a project, the overlay's in place of those that they patch.
func (l *LLVM) ProjectFiles(project Project, folder string) []string {
	var paths []string
	seen := map[string]bool{}
	for _, dir := range l.projectDirs(project) {
		dir = filepath.Join(dir, filepath.FromSlash(folder))
		entries, _ := l.FS.List(dir)
		for _, entry := range entries {
			if !entry.IsDir && !isHidden(entry.Name) && !seen[entry.Name] {
				seen[entry.Name], paths = true, append(paths, filepath.Join(dir, entry.Name))
			}
		}
	}
	return paths
}

func (l *LLVM) projectDirs(project Project) []string {
	var dirs []string
	for _, dir := range []string{projectDir(l.FS, l.Overlay, project), l.ProjectDir(project)} {
		if dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func projectDir(fs *source.FS, root string, project Project) string {
	if root == "" {
		return ""
	}
	for _, dir := range []string{filepath.Join(root, "tools", string(project)), filepath.Join(filepath.Dir(root), string(project))} {
		if fs.IsDir(dir) {
			return dir
		}
	}
	return ""
}

// IncludeDirs is IncludeDir, after that of the overlay if there is one.
func (l *LLVM) IncludeDirs() []string {
	if l.Overlay == "" {
		return []string{l.IncludeDir()}
	}
	return []string{filepath.Join(l.Overlay, "include"), l.IncludeDir()}
}

// IsInCheckout reports whether the backend and the files around it are the same author's: it is in
// the tree, or comes with an overlay of that tree.
func (b *Backend) IsInCheckout() bool { return b.InTree || b.LLVM != nil && b.LLVM.Overlay != "" }

// overlayMarks are the files that every new architecture has to patch.
var overlayMarks = []string{
	"include/llvm/TargetParser/Triple.h", "include/llvm/ADT/Triple.h", "lib/TargetParser/Triple.cpp", "lib/Support/Triple.cpp",
}

// maxOverlayDistance is the number of folders between an overlay's root and its lib/Target/<T>.
const maxOverlayDistance = 3

// withOverlay returns llvm as the backend in dir patches it. An overlay is a folder above the
// backend, or an llvm folder in one, that holds some files of an LLVM tree and is not a whole one.
func (w *Workspace) withOverlay(llvm *LLVM, dir string) *LLVM {
	if llvm == nil || source.Within(llvm.Root, dir) {
		return llvm
	}
	above := ancestors(dir)
	for _, folder := range above[:min(len(above), maxOverlayDistance+1)] {
		for _, root := range []string{folder, filepath.Join(folder, "llvm")} {
			if isOverlay(root) {
				return w.llvms.Value(llvm.Root+"\x00"+root, func() *LLVM {
					return &LLVM{Root: llvm.Root, Overlay: root, Installed: llvm.Installed, FS: llvm.FS}
				})
			}
		}
		if hasMark(folder, ".git") {
			break
		}
	}
	return llvm
}

func isOverlay(root string) bool {
	for _, mark := range overlayMarks {
		if hasMark(root, mark) {
			return !hasMark(root, headersMark)
		}
	}
	return false
}

// CppFiles returns the sources and headers in a folder of the LLVM, and in those up to depth below it.
func (l *LLVM) CppFiles(folder string, depth int) []string {
	var paths []string
	walk(l.FS, l.Path(folder), depth, func(dir string, entries []source.Entry) bool {
		for _, entry := range entries {
			if !entry.IsDir && (IsCppSource(entry.Name) || IsCppHeader(entry.Name)) {
				paths = append(paths, filepath.Join(dir, entry.Name))
			}
		}
		return true
	})
	return paths
}
