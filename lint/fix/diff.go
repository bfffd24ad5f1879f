package fix

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"backendlint/internal/source"
)

// Diff returns the plan as a patch, and the folder in which `git apply` or `patch -p1` takes it.
// That is dir, unless a file lies outside: then it is the nearest folder that holds them all.
func (p *Plan) Diff(dir string) (patch, root string) {
	// git refuses a path that leads through a symlink.
	var targets []string
	for _, path := range p.Paths() {
		targets = append(targets, source.RealPath(path))
	}
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(targets, func(path string) bool { return !source.Within(dir, path) })
	}
	if root = source.RealPath(dir); !holdsAll(root) {
		if root = source.Repository(targets[0]); root == "" {
			root = filepath.Dir(targets[0])
		}
		for !holdsAll(root) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	var out strings.Builder
	for i, path := range p.Paths() {
		name := filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(targets[i], root), string(filepath.Separator)))
		if strings.Contains(name, " ") {
			name += "\t" // ends the name, as in git's own patches
		}
		from, old := "/dev/null", ""
		if before, err := p.base.Read(path); err == nil {
			from, old = "a/"+name, before.Text
		}
		out.WriteString(udiff.Unified(from, "b/"+name, old, p.Overlay[path].Text))
	}
	return out.String(), root
}
