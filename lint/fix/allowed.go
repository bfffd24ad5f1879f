package fix

import (
	"path/filepath"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
)

// Allowed reports whether every edit of a finding is the user's to make: in the backend, or in
// the checkout or overlay that encloses it. An installed LLVM, or a tree named only by --llvm, never is.
func Allowed(backend *model.Backend, finding diag.Finding) bool {
	return !slices.ContainsFunc(finding.Fix, func(e diag.Edit) bool { return !writable(backend, e.Span.File.Path) })
}

func writable(backend *model.Backend, path string) bool {
	llvm := backend.LLVM
	if llvm == nil {
		return backend.Owns(path)
	}
	isBelow := func(dir string) bool { return dir != "" && source.Within(dir, path) }
	if !llvm.Installed && encloses(llvm, backend) {
		return backend.Owns(path) || isBelow(llvm.Root) || isBelow(llvm.ProjectDir(model.Clang)) || isBelow(llvm.ProjectDir(model.LLD))
	}
	// The LLVM may lie within the backend's repository, or be reached through a link in it.
	target, dir, root := source.RealPath(path), source.RealPath(backend.Dir), source.RealPath(llvm.Root)
	isLLVMs := source.Within(root, target) && (!source.Within(root, dir) || !source.Within(dir, target))
	if overlay := llvm.Overlay; overlay != "" && !isLLVMs {
		beside := func(project model.Project) string { return filepath.Join(filepath.Dir(overlay), string(project)) }
		isProjects := func(project model.Project) bool {
			return isBelow(beside(project)) && !isBelow(llvm.ProjectDir(project))
		}
		if isBelow(overlay) || isProjects(model.Clang) || isProjects(model.LLD) {
			return true
		}
	}
	return backend.Owns(path) && !isLLVMs
}

func encloses(llvm *model.LLVM, backend *model.Backend) bool {
	return source.Within(llvm.Root, backend.Dir) || source.Within(source.RealPath(llvm.Root), source.RealPath(backend.Dir))
}
