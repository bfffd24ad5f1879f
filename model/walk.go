package model

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// walk visits dir and, while visit returns true, the folders below it. It leaves out hidden
// folders, build folders and links back to a folder above.
func walk(fs *source.FS, dir string, depth int, visit func(dir string, entries []source.Entry) bool) {
	var descend func(dir string, above []os.FileInfo)
	descend = func(dir string, above []os.FileInfo) {
		info, _ := os.Stat(dir) // nil for a folder that exists only in an overlay
		if info != nil && slices.ContainsFunc(above, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }) {
			return
		}
		if len(above) > 0 && fs.IsFile(filepath.Join(dir, "CMakeCache.txt")) {
			return
		}
		entries, _ := fs.List(dir)
		if !visit(dir, entries) || len(above) == depth {
			return
		}
		for _, entry := range entries {
			if entry.IsDir && !isHidden(entry.Name) {
				descend(filepath.Join(dir, entry.Name), append(above, info))
			}
		}
	}
	descend(dir, nil)
}

// ancestors returns path and every folder above it, nearest first.
func ancestors(path string) []string {
	paths := []string{path}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		paths = append(paths, parent)
	}
	return paths
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
