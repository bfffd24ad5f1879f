package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/memo"
	"backendlint/internal/source"
)

// Workspace is one run's view of the files. Its backends share their LLVM.
type Workspace struct {
	FS    *source.FS
	llvms memo.Map[string, *LLVM]
	kept  *kept // nil but for an editor
}

// NewWorkspace returns a workspace that reads through files.
func NewWorkspace(files *source.FS) *Workspace { return &Workspace{FS: files} }

// NoLLVM is the Options.LLVM that asks for the checks that need none.
const NoLLVM = "none"

// Options say what cannot be inferred from a path.
type Options struct {
	// LLVM is as OpenLLVM takes it, or NoLLVM. The default is the tree that encloses the backend,
	// or else the LLVM that its build folder is configured with.
	LLVM string
	Name string
}

// Find opens each of the Folders of path.
func (w *Workspace) Find(path string, options Options) ([]*Backend, error) {
	dirs, err := w.Folders(path)
	if err != nil {
		return nil, err
	}
	backends := make([]*Backend, len(dirs))
	for i, dir := range dirs {
		if backends[i], err = w.Open(dir, options); err != nil {
			return nil, err
		}
	}
	return backends, nil
}

// Folders returns those of the backends that path names or concerns, in a fixed order. A file that
// has nothing to do with any backend gives none; a folder without one is an error.
func (w *Workspace) Folders(path string) ([]string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	isDir, err := w.isDir(abs)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !isDir {
		return w.FoldersConcerned(abs), nil
	}
	if dir, ok := w.enclosingBackend(abs, true); ok {
		return []string{dir}, nil
	}
	if dirs := w.backendsBelow(abs); len(dirs) > 0 {
		return dirs, nil
	}
	return nil, fmt.Errorf("%s: no LLVM backend is in this folder; name one, such as llvm/lib/Target/MyISA", path)
}

// FoldersConcerned is Folders for the absolute path of a file, which need not exist.
func (w *Workspace) FoldersConcerned(path string) []string {
	if dir, ok := w.enclosingBackend(path, false); ok {
		return []string{dir}
	}
	return w.backendsConcerned(path)
}

// IsInBackend reports whether the file at an absolute path lies in a backend's folder.
func (w *Workspace) IsInBackend(path string) bool {
	_, ok := w.enclosingBackend(path, false)
	return ok
}

func (w *Workspace) isDir(path string) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil:
		return info.IsDir(), nil
	case w.FS.IsDir(path) || w.FS.IsFile(path): // only in an overlay
		return w.FS.IsDir(path), nil
	case errors.Is(err, fs.ErrNotExist):
		return false, errors.New("no such file or folder")
	}
	return false, errors.Unwrap(err)
}

// Open returns the backend in dir. A name that its code contradicts is an error.
func (w *Workspace) Open(dir string, options Options) (*Backend, error) {
	b := &Backend{Name: options.Name, Dir: dir, FS: w.FS}
	switch options.LLVM {
	case NoLLVM:
	case "":
		if b.LLVM = w.EnclosingLLVM(dir); b.LLVM == nil {
			b.LLVM = w.configuredLLVM(b)
		}
	default:
		var err error
		if b.LLVM, err = w.OpenLLVM(options.LLVM); err != nil {
			return nil, err
		}
	}
	b.LLVM = w.withOverlay(b.LLVM, dir)
	mount := b.nameInTree()
	b.InTree = mount != ""
	if b.Name != "" {
		if other := b.OtherName(); other != "" {
			return nil, fmt.Errorf("%s: the name %s was given, but this backend's code is named %s; correct --name, or name in the settings",
				dir, b.Name, other)
		}
		return w.kept.keep(b), nil
	}
	if b.Name = mount; b.Name == "" {
		b.Name = b.inferName()
	}
	if b.Name == "" {
		return nil, fmt.Errorf("%s: cannot tell the target's name; pass --name", dir)
	}
	return w.kept.keep(b), nil
}

// nameInTree returns the name under which the LLVM's lib/Target holds the backend, or "".
func (b *Backend) nameInTree() string {
	if b.LLVM == nil || b.LLVM.Installed {
		return ""
	}
	targets := b.LLVM.Path("lib/Target")
	if filepath.Dir(b.Dir) == targets {
		return filepath.Base(b.Dir)
	}
	entries, _ := b.FS.List(targets)
	for _, entry := range entries {
		if entry.IsDir && sameFolder(filepath.Join(targets, entry.Name), b.Dir) {
			return entry.Name
		}
	}
	return ""
}

func isLibTarget(dir string) bool {
	return filepath.Base(dir) == "Target" && filepath.Base(filepath.Dir(dir)) == "lib"
}

// enclosingBackend returns the backend folder that path is, or lies in.
func (w *Workspace) enclosingBackend(path string, isDir bool) (string, bool) {
	dirs := ancestors(path)
	if !isDir {
		dirs = dirs[1:]
	}
	for _, dir := range dirs {
		// A folder of lib/Target that the user names needs only to have been started.
		if isLibTarget(filepath.Dir(dir)) && (w.looksLikeBackend(dir) || dir == path && w.holds(dir, isBackendSource)) {
			return dir, true
		}
	}
	if llvm := w.EnclosingLLVM(path); llvm != nil && isPartOfLLVM(llvm.Rel(path)) {
		return "", false
	}
	for _, dir := range dirs {
		if w.looksLikeBackend(dir) {
			return dir, true
		}
		if hasMark(dir, ".git") {
			break
		}
	}
	return "", false
}

// isPartOfLLVM tells LLVM's own folders, which have backend-like files, from a place such as projects/.
func isPartOfLLVM(rel string) bool {
	top, _, _ := strings.Cut(rel, "/")
	return slices.Contains([]string{".", "lib", "include", "test", "unittests", "utils", "tools"}, top)
}

func (w *Workspace) backendsBelow(top string) []string {
	if llvm := w.EnclosingLLVM(top); llvm != nil && isPartOfLLVM(llvm.Rel(top)) {
		if source.Within(top, llvm.Path("lib/Target")) {
			return w.backendsOf(llvm)
		}
		return nil
	}
	if llvm := filepath.Join(top, "llvm"); isSourceTree(llvm) {
		return w.backendsOf(w.llvmAt(llvm))
	}
	var dirs []string
	walk(w.FS, top, maxFolderDepth, func(dir string, _ []source.Entry) bool {
		switch {
		case isSourceTree(dir):
			dirs = append(dirs, w.backendsOf(w.llvmAt(dir))...)
		case w.looksLikeBackend(dir):
			dirs = append(dirs, dir)
		default:
			return dir == top || !isSourceTree(filepath.Join(filepath.Dir(dir), "llvm")) // clang, lld and the like have none
		}
		return false
	})
	return dirs
}

func (w *Workspace) backendsOf(llvm *LLVM) []string {
	var dirs []string
	targets := llvm.Path("lib/Target")
	entries, _ := w.FS.List(targets)
	for _, entry := range entries {
		if dir := filepath.Join(targets, entry.Name); entry.IsDir && !isHidden(entry.Name) && w.looksLikeBackend(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
