package fix

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"backendlint/internal/source"
)

// Paths returns the files that the plan changes or creates.
func (p *Plan) Paths() []string { return slices.Sorted(maps.Keys(p.Overlay)) }

// Write puts the plan on the disk, each file atomically. It returns an error for each file that it
// left alone, such as one that changed after it was read.
func (p *Plan) Write() []error { return p.eachFile(p.write) }

// Obstacles returns the errors of Write that can be known without writing.
func (p *Plan) Obstacles() []error { return p.eachFile(p.verify) }

func (p *Plan) eachFile(do func(path string) error) []error {
	var failures []error
	for _, path := range p.Paths() {
		if err := do(path); err != nil {
			failures = append(failures, fmt.Errorf("%s was not written: %w", path, err))
		}
	}
	return failures
}

func (p *Plan) write(path string) error {
	if !p.base.IsFile(path) {
		return Create(path, p.Overlay[path].Text)
	}
	if err := p.verify(path); err != nil {
		return err
	}
	return atomic.WriteFile(source.RealPath(path), strings.NewReader(p.Overlay[path].Text)) // a symlink stays one
}

func (p *Plan) verify(path string) error {
	if !p.base.IsFile(path) {
		return nil
	}
	before, err := p.base.Read(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	now, err := os.ReadFile(path)
	if err == nil && string(now) != before.Text {
		return errors.New("it changed after it was read; run again")
	}
	return err
}

// Create writes a new file and the folders above it. It never overwrites.
func Create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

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
