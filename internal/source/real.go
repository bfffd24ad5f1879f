package source

import (
	"os"
	"path/filepath"
)

// RealPath resolves the symlinks in as much of an absolute path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}

// Repository returns the real path of the git checkout that an absolute path lies in, or "".
func Repository(path string) string {
	for dir := RealPath(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
