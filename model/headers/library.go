// Package headers answers questions about #include: which of a backend's files the compiler
// sees, which includes lead nowhere, and which of LLVM's headers know a name.
package headers

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/model"
)

// maxLibraryDepth bounds the walk of LLVM's include folder, which ends a loop of symlinks.
const maxLibraryDepth = 6

// Header is one file of LLVM's include folder.
type Header struct {
	Name string // as an #include spells it
	*cppscan.Skim
}

// Library is the include folder of one LLVM. It reads a header when it is first asked for.
type Library struct {
	LLVM *model.LLVM

	headers memo.Map[string, *Header]
	names   func() []string
}

// LibraryOf returns the headers of an LLVM.
func LibraryOf(llvm *model.LLVM) *Library {
	library, _ := libraryOf(llvm)
	return library
}

var libraryOf = model.PerLLVM(func(llvm *model.LLVM) (*Library, error) {
	l := &Library{LLVM: llvm}
	l.names = sync.OnceValue(func() []string { return l.list("llvm", maxLibraryDepth) })
	return l, nil
})

// IsLLVMs reports whether an #include names a file of LLVM's.
func IsLLVMs(name string) bool {
	return strings.HasPrefix(name, "llvm/") || strings.HasPrefix(name, "llvm-c/")
}

// Path returns the place of the header that an #include names.
func (l *Library) Path(name string) string { return l.LLVM.Path("include/" + name) }

// Has reports whether the header is there, or is written by the build.
func (l *Library) Has(name string) bool {
	return l.LLVM.FS.IsFile(l.Path(name)) || l.IsGenerated(name)
}

// IsGenerated reports whether the build of a source tree writes the header: from a template, or
// by a line of the CMakeLists.txt beside it.
func (l *Library) IsGenerated(name string) bool {
	fs, file := l.LLVM.FS, l.Path(name)
	if l.LLVM.Installed || fs.IsFile(file) {
		return false
	}
	if fs.IsFile(file+".in") || fs.IsFile(file+".cmake") || path.Ext(name) == ".inc" || path.Ext(name) == ".gen" {
		return true
	}
	list, err := fs.Read(filepath.Join(filepath.Dir(file), "CMakeLists.txt"))
	if err == nil {
		for range cppscan.WholeWords(list.Text, path.Base(name)) {
			return true
		}
	}
	return false
}

// Header returns nil for a header that is absent or cannot be read.
func (l *Library) Header(name string) *Header {
	return l.headers.Value(name, func() *Header {
		file, err := l.LLVM.FS.Peek(l.Path(name))
		if err != nil {
			return nil
		}
		// Of most headers, only the vocabulary is ever wanted.
		skim := cppscan.SkimWords(file)
		skim.Text = sync.OnceValue(func() string {
			if again, err := l.LLVM.FS.Read(l.Path(name)); err == nil {
				return again.Text
			}
			return ""
		})
		return &Header{Name: name, Skim: skim}
	})
}

// All yields every header. It reads tens of megabytes: use it only to confirm that a name is missing.
func (l *Library) All(yield func(*Header) bool) {
	for _, name := range l.names() {
		if header := l.Header(name); header != nil && !yield(header) {
			return
		}
	}
}

// Containing is All for the headers whose text holds a string. It spares the others their skim.
func (l *Library) Containing(text string) func(yield func(*Header) bool) {
	return func(yield func(*Header) bool) {
		for _, name := range l.names() {
			file, err := l.LLVM.FS.Read(l.Path(name))
			if err == nil && strings.Contains(file.Text, text) && !yield(l.Header(name)) {
				return
			}
		}
	}
}

func (l *Library) list(dir string, depth int) []string {
	var names []string
	entries, _ := l.LLVM.FS.List(l.Path(dir))
	for _, entry := range entries {
		switch name := dir + "/" + entry.Name; {
		case entry.IsDir && depth > 0:
			names = append(names, l.list(name, depth-1)...)
		case slices.Contains([]string{".h", ".def", ".inc"}, path.Ext(name)):
			names = append(names, name)
		}
	}
	return names
}
