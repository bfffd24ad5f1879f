package td

import (
	"path/filepath"
	"slices"

	"backendlint/model"
	"backendlint/tdscan"
)

// SyntaxProblems returns what can be told of the backend's .td files without an LLVM.
func SyntaxProblems(b *model.Backend) []tdscan.Problem {
	problems, _ := syntaxProblems(b)
	return problems
}

var syntaxProblems = model.PerBackend(func(b *model.Backend) ([]tdscan.Problem, error) {
	root := likelyRoot(b, slices.DeleteFunc(slices.Clone(b.Files()), func(path string) bool { return filepath.Ext(path) != ".td" }))
	if root == "" {
		return nil, nil
	}
	options := tdscan.Options{Root: root, IncludeDirs: []string{b.Dir, filepath.Dir(root)}, IsUser: b.Owns, AnyVersion: true}
	set, err := tdscan.NewCache(b.FS).Load(options)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(set.Problems()), func(p tdscan.Problem) bool {
		return p.Kind != tdscan.Syntax && p.Kind != tdscan.BOM
	}), nil
})
