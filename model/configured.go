package model

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backendlint/internal/source"
)

const (
	cacheName = "CMakeCache.txt"
	// buildDepth reaches a build folder such as out/build/debug.
	buildDepth = 3
)

// configuredLLVM returns the LLVM with which the user last configured a backend outside the tree, or nil.
// The build folder may be in the backend's project, or beside it.
func (w *Workspace) configuredLLVM(b *Backend) *LLVM {
	top := b.ProjectTop()
	if repository := source.Repository(top); repository != "" && source.Within(repository, top) {
		top = repository
	}
	inside := cachesBelow(top, buildDepth)
	var found *LLVM
	var newest time.Time
	for _, path := range slices.Concat(inside, cachesBelow(filepath.Dir(top), 1)) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || !info.ModTime().After(newest) {
			continue
		}
		cache := readCache(path)
		home := cache["CMAKE_HOME_DIRECTORY"]
		if isOurs := home != "" && source.Within(source.RealPath(home), source.RealPath(b.Dir)); !isOurs && !slices.Contains(inside, path) {
			continue
		}
		for _, dir := range []string{cache["LLVM_DIR"], cache["LLVM_SOURCE_DIR"]} {
			if llvm, err := w.OpenLLVM(dir); filepath.IsAbs(dir) && err == nil {
				found, newest = llvm, info.ModTime()
				break
			}
		}
	}
	return found
}

// cachesBelow does not use the FS: a folder that cannot be read is no failure here.
func cachesBelow(dir string, depth int) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	if hasMark(dir, cacheName) {
		paths = append(paths, filepath.Join(dir, cacheName))
		if !hasMark(dir, "CMakeLists.txt") {
			return paths
		}
	}
	for _, entry := range entries {
		if depth > 0 && !entry.Type().IsRegular() && entry.Name() != ".git" {
			paths = append(paths, cachesBelow(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return paths
}

// readCache returns the values of a CMakeCache.txt, whose lines are NAME:TYPE=VALUE.
func readCache(path string) map[string]string {
	values := map[string]string{}
	file, err := os.Open(path)
	if err != nil {
		return values
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Buffer(nil, source.MaxFileSize); lines.Scan(); {
		if key, value, ok := strings.Cut(lines.Text(), "="); ok {
			name, _, _ := strings.Cut(key, ":")
			values[name] = filepath.FromSlash(value)
		}
	}
	return values
}
