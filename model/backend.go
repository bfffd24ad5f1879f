// Package model finds backends and their LLVM. Its sub-packages join C++, CMake and TableGen
// into the questions that rules ask.
package model

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// maxFolderDepth bounds every walk, which also ends a loop of symlinks.
const maxFolderDepth = 8

// Backend is one target's folder.
type Backend struct {
	Name string // the <T> of LLVMInitialize<T>Target
	Dir  string
	FS   *source.FS
	LLVM *LLVM // nil when there is none to check against
	// InTree says that the backend is lib/Target/<Name> of LLVM, directly or through a symlink.
	InTree bool

	facts facts
	// asker is set in an editor. It is the fact on whose behalf this copy of the backend reads.
	asker *cell
}

// Fresh returns the same backend with nothing derived from it yet. What a lint derives from the
// copy is freed with it. A backend of a live workspace is not copied: its facts are meant to last.
func (b *Backend) Fresh() *Backend {
	if b.asker != nil {
		return b
	}
	return &Backend{Name: b.Name, Dir: b.Dir, FS: b.FS, LLVM: b.LLVM, InTree: b.InTree}
}

// In returns the same backend, and its LLVM, as another workspace shows them.
func (b *Backend) In(w *Workspace) *Backend {
	other := &Backend{Name: b.Name, Dir: b.Dir, FS: w.FS, InTree: b.InTree}
	if b.LLVM != nil {
		other.LLVM = w.withOverlay(w.llvmAt(b.LLVM.Root), b.Dir)
	}
	return other
}

// NeedLLVM returns the backend's LLVM, or the unknown that says how to name one.
func (b *Backend) NeedLLVM() (*LLVM, error) {
	if b.LLVM == nil {
		return nil, &UnknownError{Why: "there is no LLVM to check against", Enable: "pass --llvm with a source tree or an install prefix"}
	}
	return b.LLVM, nil
}

// Path joins a slash-separated name to the backend's folder.
func (b *Backend) Path(name string) string { return filepath.Join(b.Dir, filepath.FromSlash(name)) }

// Rel is the inverse of Path, for messages and subjects.
func (b *Backend) Rel(path string) string { return relative(b.Dir, path) }

// Owns reports whether path lies in the backend's folder.
func (b *Backend) Owns(path string) bool { return source.Within(b.Dir, path) }

// Files returns the path of every file in the backend, hidden ones and build folders aside.
func (b *Backend) Files() []string {
	paths, _ := backendFiles(b)
	return paths
}

var backendFiles = PerBackend(func(b *Backend) ([]string, error) {
	var paths []string
	walk(b.FS, b.Dir, maxFolderDepth, func(dir string, entries []source.Entry) bool {
		for _, entry := range entries {
			if !entry.IsDir && !isHidden(entry.Name) {
				paths = append(paths, filepath.Join(dir, entry.Name))
			}
		}
		return true
	})
	return paths, nil
})

// Anchor is where to report that something is missing, when there is no better place: the first
// line of the backend's CMakeLists.txt, or else of its first source file.
func (b *Backend) Anchor() source.Span {
	candidates := slices.DeleteFunc(slices.Clone(b.Files()), func(path string) bool { return !isBackendSource(path) })
	if top := b.Path("CMakeLists.txt"); b.FS.IsFile(top) {
		candidates = slices.Insert(candidates, 0, top)
	}
	for _, path := range candidates {
		if file, err := b.FS.Read(path); err == nil {
			return file.Top()
		}
	}
	return source.NewFile(b.Path("CMakeLists.txt"), "").Span(0, 0)
}

// IsCppSource reports whether path names a C++ file that is compiled on its own.
func IsCppSource(path string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".c++", ".C"}, filepath.Ext(path))
}

// IsCppHeader reports whether path names a C++ header.
func IsCppHeader(path string) bool {
	return slices.Contains([]string{".h", ".hpp", ".hh", ".hxx"}, filepath.Ext(path))
}

// IsSource reports whether path names a file in one of a backend's languages.
func IsSource(path string) bool {
	return isBackendSource(path) || slices.Contains([]string{".cmake", ".def", ".inc", ".c"}, filepath.Ext(path))
}

func isBackendSource(path string) bool {
	name := filepath.Base(path)
	return IsCppSource(name) || IsCppHeader(name) || filepath.Ext(name) == ".td" ||
		strings.EqualFold(name, "CMakeLists.txt") || name == "LLVMBuild.txt"
}
