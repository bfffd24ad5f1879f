package lint

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/lint/catalog"
	"backendlint/lint/config"
	"backendlint/lint/runner"
	"backendlint/model"
)

// Find returns the backends that request names, each once, with their settings and no result yet.
func Find(files *source.FS, request Request) ([]*Checked, error) {
	return find(model.NewWorkspace(files), request)
}

func find(workspace *model.Workspace, request Request) ([]*Checked, error) {
	if _, err := catalog.Select(request.Select, request.Ignore); err != nil {
		return nil, err
	}
	f := &finder{workspace: workspace, request: request, dirs: map[string]config.Config{}}
	if request.LLVM != "" && request.LLVM != model.NoLLVM {
		if _, err := f.workspace.OpenLLVM(request.LLVM); err != nil {
			return nil, err
		}
	}
	for _, path := range request.Paths {
		dirs, err := f.workspace.Folders(path)
		if err == nil {
			err = f.add(path, dirs)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, path := range request.Files {
		if err := f.add(path, f.workspace.FoldersConcerned(path)); err != nil {
			return nil, err
		}
	}
	byFolder := map[string]*Checked{}
	for _, dir := range slices.Sorted(maps.Keys(f.dirs)) {
		checked, err := f.open(dir, f.dirs[dir])
		if err != nil {
			return nil, err
		}
		// Of two ways to one folder, the one through a tree's symlink knows the LLVM.
		folder := source.RealPath(dir)
		if earlier := byFolder[folder]; earlier == nil || checked.Backend.InTree && !earlier.Backend.InTree {
			byFolder[folder] = checked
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
	workspace  *model.Workspace
	request    Request
	dirs       map[string]config.Config // the backends to check
	exceptions memo.Map[string, error]  // by the path of the settings
}

// add takes the folders that path stands for.
func (f *finder) add(path string, dirs []string) error {
	for _, dir := range dirs {
		if _, known := f.dirs[dir]; known {
			continue
		}
		// A backend gets the same settings whichever path led to it.
		settings, err := config.Find(f.workspace.FS, dir)
		if err != nil {
			return err
		}
		if !settings.Excludes(dir) {
			f.dirs[dir] = settings
		} else if err := f.checkExclusion(path, dir, dirs, settings); err != nil {
			return err
		}
	}
	return nil
}

// checkExclusion returns an error where leaving out the backend in dir cannot be what the user wants.
func (f *finder) checkExclusion(path, dir string, dirs []string, settings config.Config) error {
	if abs, _ := filepath.Abs(path); source.Within(dir, abs) && f.workspace.FS.IsDir(abs) {
		return fmt.Errorf("%s: this backend is excluded by %s", path, settings.Path)
	}
	return f.exceptions.Value(settings.Path, func() error { return settings.CheckExceptions(dirs) })
}

func (f *finder) open(dir string, settings config.Config) (*Checked, error) {
	options := model.Options{LLVM: cmp.Or(f.request.LLVM, settings.LLVM), Name: cmp.Or(f.request.Name, settings.Name)}
	backend, err := f.workspace.Open(dir, options)
	if err != nil {
		return nil, err
	}
	selected, ignored := f.request.Select, f.request.Ignore
	if len(selected) == 0 {
		selected, ignored = settings.Select, slices.Concat(ignored, settings.Ignore)
	}
	chosen, err := catalog.Select(selected, ignored)
	if err != nil {
		return nil, err
	}
	lacksLLVM := backend.LLVM == nil && options.LLVM != model.NoLLVM
	return &Checked{Job: runner.Job{Backend: backend, Rules: chosen}, Config: settings, lacksLLVM: lacksLLVM}, nil
}
