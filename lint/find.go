package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"backendlint/internal/source"
	"backendlint/lint/catalog"
	"backendlint/lint/config"
	"backendlint/lint/runner"
	"backendlint/model"
)

// Find returns the backends that request names, each once, with their settings and no result yet.
func Find(files *source.FS, request Request) ([]*Checked, error) {
	if _, err := catalog.Select(request.Select, request.Ignore); err != nil {
		return nil, err
	}
	finder := finder{model.NewWorkspace(files), request}
	byFolder := map[string]*Checked{}
	for _, path := range request.Paths {
		found, err := finder.at(path)
		if err != nil {
			return nil, err
		}
		for _, checked := range found {
			// Of two ways to one folder, the one through a tree's symlink knows the LLVM.
			folder := source.RealPath(checked.Backend.Dir)
			if earlier := byFolder[folder]; earlier == nil || checked.Backend.InTree && !earlier.Backend.InTree {
				byFolder[folder] = checked
			}
		}
	}
	var backends []*Checked
	for _, checked := range byFolder {
		backends = append(backends, checked)
	}
	slices.SortFunc(backends, func(a, b *Checked) int { return cmp.Compare(a.Backend.Dir, b.Backend.Dir) })
	return backends, nil
}

// FindOne is Find for the commands that are about a single backend.
func FindOne(files *source.FS, request Request) (*Checked, error) {
	found, err := Find(files, request)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("%s: this stands for %d backends; name one, such as llvm/lib/Target/MyISA", request.Paths[0], len(found))
	}
	return found[0], nil
}

type finder struct {
	workspace *model.Workspace
	request   Request
}

func (f finder) at(path string) ([]*Checked, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	outer, err := config.Find(f.workspace.FS, abs)
	if err != nil {
		return nil, err
	}
	backends, err := f.workspace.Find(path, f.options(outer))
	if err != nil {
		return nil, err
	}
	var found []*Checked
	for _, backend := range backends {
		// A backend gets the same settings whichever path led to it.
		own, err := config.Find(f.workspace.FS, backend.Dir)
		if err != nil {
			return nil, err
		}
		if own.Excludes(backend.Dir) {
			continue
		}
		if f.options(own) != f.options(outer) {
			again, err := f.workspace.Find(backend.Dir, f.options(own))
			if err != nil {
				return nil, err
			}
			backend = again[0]
		}
		selected, ignored := f.request.Select, f.request.Ignore
		if len(selected) == 0 {
			selected, ignored = own.Select, slices.Concat(ignored, own.Ignore)
		}
		chosen, err := catalog.Select(selected, ignored)
		if err != nil {
			return nil, err
		}
		found = append(found, &Checked{Job: runner.Job{Backend: backend, Rules: chosen}, Config: own})
	}
	return found, nil
}

func (f finder) options(c config.Config) model.Options {
	return model.Options{LLVM: cmp.Or(f.request.LLVM, c.LLVM), Name: cmp.Or(f.request.Name, c.Name)}
}
