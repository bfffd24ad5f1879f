// Package code answers questions about a backend's C++ as a whole: where a name is declared or
// used, and what a function reaches.
package code

import (
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
)

// Code is the C++ of one backend, whether or not CMake lists it.
type Code struct {
	Backend *model.Backend
	// Files holds the sources and headers, in the order of Backend.Files.
	Files []*cppscan.File
	// Fragments holds the hand-written .inc and .def files, whose meaning depends on where they are included.
	Fragments []*cppscan.File

	unreadable error
	named      memo.Map[string, []*cppscan.Decl]
}

// Of scans the backend's C++, once.
func Of(b *model.Backend) *Code {
	c, _ := scanBackend(b)
	return c
}

var scanBackend = model.PerBackend(func(b *model.Backend) (*Code, error) {
	paths := slices.DeleteFunc(slices.Clone(b.Files()), build.Of(b).IsInCopy)
	scanned := make([]*cppscan.File, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if model.IsCppSource(path) || model.IsCppHeader(path) || isFragment(path) {
			group.Go(func() error {
				text, err := b.FS.Read(path)
				if err == nil {
					scanned[i] = cppscan.Scan(text)
					if damage := scanned[i].Damage; damage != nil && damage.PastLimit {
						b.FS.Refuse(damage.Span, damage.What)
					}
				}
				return err
			})
		}
	}
	c := &Code{Backend: b, unreadable: group.Wait()}
	for i, file := range scanned {
		switch {
		case file == nil:
		case isFragment(paths[i]):
			c.Fragments = append(c.Fragments, file)
		default:
			c.Files = append(c.Files, file)
		}
	}
	return c, nil
})

// Among returns the same questions for some of LLVM's files.
func Among(llvm *model.LLVM, files ...*cppscan.File) *Code {
	return &Code{Backend: &model.Backend{Dir: llvm.Root, FS: llvm.FS, LLVM: llvm}, Files: files}
}

func isFragment(path string) bool {
	ext := filepath.Ext(path)
	return ext == ".def" || ext == ".inl" || ext == ".inc" && !strings.Contains(filepath.Base(path), "Gen")
}

// File returns the backend's file at path, or nil.
func (c *Code) File(path string) *cppscan.File {
	for _, files := range [][]*cppscan.File{c.Files, c.Fragments} {
		if i := slices.IndexFunc(files, func(f *cppscan.File) bool { return f.Source.Path == path }); i >= 0 {
			return files[i]
		}
	}
	return nil
}

// Named returns the declarations of name in every file. The caller must not change the slice.
func (c *Code) Named(name string) []*cppscan.Decl {
	return c.named.Value(name, func() []*cppscan.Decl {
		var decls []*cppscan.Decl
		for _, file := range c.Files {
			decls = append(decls, file.Named(name)...)
		}
		return decls
	})
}

// Definitions returns the functions called name that have a body, whatever class they belong to.
func (c *Code) Definitions(name string) []*cppscan.Function {
	return c.definitions(name, func(*cppscan.Decl) bool { return true })
}

// Methods is Definitions for one class, in the class or out of line. A constructor has the class's name.
func (c *Code) Methods(class, name string) []*cppscan.Function {
	return c.definitions(name, func(decl *cppscan.Decl) bool { return decl.Owner() == class })
}

func (c *Code) definitions(name string, wanted func(*cppscan.Decl) bool) []*cppscan.Function {
	var functions []*cppscan.Function
	for _, decl := range c.Named(name) {
		if decl.BodySpan.Valid() && wanted(decl) && decl.Function() != nil {
			functions = append(functions, decl.Function())
		}
	}
	return functions
}

// Class returns the backend's first definition of a class, or nil.
func (c *Code) Class(name string) *cppscan.Class {
	for _, decl := range c.Named(name) {
		if class := decl.Class(); class != nil && name != "" {
			return class
		}
	}
	return nil
}

// Subclasses returns the backend's classes that derive from base, directly or through each other.
func (c *Code) Subclasses(base string) []*cppscan.Class {
	var found []*cppscan.Class
	for queue := []string{base}; len(queue) > 0; queue = queue[1:] {
		for file, use := range c.Uses(queue[0]) {
			decl := file.DeclAt(use)
			if decl == nil || decl.Kind != cppscan.ClassDecl || decl.BodySpan.Contains(use) || slices.Contains(found, decl.Class()) {
				continue
			}
			if slices.ContainsFunc(decl.Class().Bases, func(b cppscan.Base) bool { return b.Name.Base() == queue[0] }) {
				found, queue = append(found, decl.Class()), append(queue, decl.Name)
			}
		}
	}
	return found
}

// Lineage returns the name of a class and those of its bases, as far as the backend defines them.
func (c *Code) Lineage(name string) []string {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		if class := c.Class(names[i]); class != nil {
			for _, base := range class.Bases {
				if !slices.Contains(names, base.Name.Base()) {
					names = append(names, base.Name.Base())
				}
			}
		}
	}
	return names
}

// Uses yields each use of an identifier, in fragments too. It parses nothing.
func (c *Code) Uses(word string) iter.Seq2[*cppscan.File, source.Span] {
	return func(yield func(*cppscan.File, source.Span) bool) {
		for _, files := range [][]*cppscan.File{c.Files, c.Fragments} {
			for _, file := range files {
				for use := range file.Uses(word) {
					if !yield(file, use) {
						return
					}
				}
			}
		}
	}
}

// Mentions reports whether the backend uses any of the identifiers.
func (c *Code) Mentions(words ...string) bool {
	for _, word := range words {
		for range c.Uses(word) {
			return true
		}
	}
	return false
}

// FunctionsUsing returns the definitions that use an identifier anywhere but as their own name.
func (c *Code) FunctionsUsing(word string) []*cppscan.Function {
	var functions []*cppscan.Function
	for file, use := range c.Uses(word) {
		decl := file.DeclAt(use)
		if decl != nil && decl.BodySpan.Valid() && use != decl.NameSpan && decl.Function() != nil && !slices.Contains(functions, decl.Function()) {
			functions = append(functions, decl.Function())
		}
	}
	return functions
}

// Damaged returns an unknown if a file could not be read or its brackets do not pair up.
// Anything may have been in the lost part, so nothing can then be called missing.
func (c *Code) Damaged() error {
	if c.unreadable != nil {
		return c.unreadable
	}
	for _, file := range c.Files {
		if file.Damage != nil {
			return model.Unreadable(file.Damage.Span, file.Damage.What)
		}
	}
	return nil
}

// MayHide returns an unknown if name could be declared where Named does not see it.
// Ask it before saying that a declaration is missing.
func (c *Code) MayHide(name string) error {
	if err := c.Damaged(); err != nil {
		return err
	}
	return c.MayHideIn(name)
}

// MayHideIn is MayHide for a declaration that belongs in one of the given files: damage to
// another file, which does not mention the name, hides nothing.
func (c *Code) MayHideIn(name string, homes ...*source.File) error {
	if c.unreadable != nil {
		return c.unreadable
	}
	for _, home := range homes {
		if file := c.File(home.Path); file != nil && file.Damage != nil {
			return c.Unclear(file.Damage.Span, file.Damage.What)
		}
	}
	for file, use := range c.Uses(name) {
		if file.Obscures(name) || slices.Contains(c.Fragments, file) {
			return c.Unclear(use, name+" is in a macro, or in code that does not parse")
		}
	}
	return nil
}

// Unclear returns an unknown that points at a line.
func (c *Code) Unclear(at source.Span, why string) error {
	return model.Unknownf("%s:%d: %s", c.Backend.Rel(at.File.Path), at.Line(), why)
}

// LLVMFile scans a file of LLVM's, once for all backends. An absent one gives fs.ErrNotExist.
func LLVMFile(llvm *model.LLVM, path string) (*cppscan.File, error) {
	scanned, _ := llvmFiles(llvm)
	return scanned.Get(path, func() (*cppscan.File, error) {
		text, err := llvm.FS.Read(path)
		if err != nil {
			return nil, err
		}
		return cppscan.Scan(text), nil
	})
}

// FindLLVMFile is LLVMFile for the first of some names, relative to the root, that exists.
func FindLLVMFile(llvm *model.LLVM, names ...string) (*cppscan.File, error) {
	path, err := llvm.Find(names...)
	if err != nil {
		return nil, err
	}
	return LLVMFile(llvm, path)
}

var llvmFiles = model.PerLLVM(func(*model.LLVM) (*memo.Map[string, *cppscan.File], error) {
	return &memo.Map[string, *cppscan.File]{}, nil
})

// Says reports whether a declaration, with its body, holds any of the identifiers. It parses nothing.
func Says(decl *cppscan.Decl, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return decl.File.MentionsIn(decl.Span, word) })
}
