package model

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// looksLikeBackend reports whether dir has something that only the top folder of a backend has.
func (w *Workspace) looksLikeBackend(dir string) bool {
	if _, err := os.ReadDir(dir); os.IsPermission(err) && !isLibTarget(filepath.Dir(dir)) {
		return false // a folder above the user's, which is none of our business
	}
	if isLibTarget(dir) || strings.HasSuffix(filepath.ToSlash(dir), "/include/llvm/Target") {
		return false
	}
	if w.holds(filepath.Join(dir, "TargetInfo"), IsCppSource) || w.holds(filepath.Join(dir, "MCTargetDesc"), IsCppSource) {
		return true
	}
	if w.holds(dir, func(name string) bool { return nameFromFile(name) != "" }) {
		return true
	}
	if isLibTarget(filepath.Dir(dir)) && w.holds(dir, func(name string) bool { return name == filepath.Base(dir)+".td" }) {
		return true
	}
	return w.holds(dir, func(name string) bool {
		return strings.EqualFold(name, "CMakeLists.txt") && declaresTarget(w.FS, filepath.Join(dir, name))
	})
}

// holds reports whether dir has a file whose name matches.
func (w *Workspace) holds(dir string, matches func(name string) bool) bool {
	entries, _ := w.FS.List(dir)
	return slices.ContainsFunc(entries, func(entry source.Entry) bool { return !entry.IsDir && matches(entry.Name) })
}

// nameFromFile returns the <T> of a file that is named as only a backend names it, or "".
func nameFromFile(name string) string {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	suffixes := []string{"TargetMachine"}
	if filepath.Ext(name) == ".td" {
		suffixes = []string{"RegisterInfo", "InstrInfo"}
	} else if !IsCppSource(name) && !IsCppHeader(name) {
		return ""
	}
	for _, suffix := range suffixes {
		if target, ok := strings.CutSuffix(stem, suffix); ok && target != "LLVM" && !isHidden(name) {
			return target
		}
	}
	return ""
}
