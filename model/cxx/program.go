// Package cxx is to a backend's C++ what go/types is to Go: it says what a name means, which type
// an expression has, and what a call calls. It sees the backend, the headers that it includes,
// and the names that TableGen will generate.
//
// Whatever is not known is nil, and nil is safe to ask further. It ranks no overloads and checks
// no conversions. Everything here is computed on demand, and is safe for concurrent use.
package cxx

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
)

// Program is some C++ files, called its own, with all that they include.
type Program struct {
	Backend *model.Backend
	// Files holds the own files, whether or not CMake lists them, so that to leave one out is one mistake.
	Files []*cppscan.File

	includePath []string
	unreadable  error
	hasWrapped  bool    // some header is included inside a namespace
	loaded      []*unit // own ones first
	units       map[*cppscan.File]*unit
	scans       map[*source.File]*cppscan.File
	// declared holds the declarations outside classes, own ones first. An enum stands under its enumerators too.
	declared   map[string][]*cppscan.Decl
	own        map[string][]*cppscan.Decl // members too
	namespaces map[string]*Object
	directives []*cppscan.Decl // the `using namespace` lines of files that are not own

	inClasses  table[string, []*cppscan.Decl]
	macroCalls cell[[]*cppscan.Decl]
	quoted     memo.Map[string, *cppscan.File]
	strangers  memo.Map[*cppscan.File, *unit]
	resolved   table[includeKey, string]
	objects    table[objectKey, *Object]
	byDecl     table[*cppscan.Decl, *Object] // most objects, under a key that is quicker to hash
	vicinities table[vicinityKey, *vicinity]
	trees      table[*cppscan.Tree, []nodeFacts]
	bodies     table[*cppscan.Function, *cppscan.Body]
	classes    func() []*Object
	uses       func() []map[string][]*cppscan.Node
	generated  func() *generated
	sites      func() *siteIndex
	macros     func() map[string][]*cppscan.Macro
}

// Of returns the C++ of a backend.
func Of(b *model.Backend) *Program {
	p, _ := ofBackend(b)
	return p
}

var ofBackend = model.PerBackend(func(b *model.Backend) (*Program, error) {
	paths := slices.DeleteFunc(slices.Clone(b.Files()), func(path string) bool {
		return !model.IsCppSource(path) && !model.IsCppHeader(path) && !isFragment(path) || build.Of(b).IsInCopy(path)
	})
	return New(b, paths, build.Of(b).IncludePath()), nil
})

// OfLLVM returns a program of some of LLVM's own files.
func OfLLVM(llvm *model.LLVM, paths ...string) *Program {
	return New(&model.Backend{Dir: llvm.Root, FS: llvm.FS, LLVM: llvm}, paths, llvm.IncludeDirs())
}

// New returns a program of any files, such as clang's. A backend without a Name has no generated names.
func New(b *model.Backend, paths, includePath []string) *Program {
	p := &Program{Backend: b, includePath: includePath, units: map[*cppscan.File]*unit{}, scans: map[*source.File]*cppscan.File{}}
	p.loaded = p.load(paths)
	p.index()
	p.sites, p.macros = sync.OnceValue(p.findSites), sync.OnceValue(p.indexMacros)
	p.classes, p.uses, p.generated = sync.OnceValue(p.findClasses), sync.OnceValue(p.indexUses), sync.OnceValue(p.readGenerated)
	return p
}

// isFragment reports whether path names hand-written C++ that is included where it is needed.
func isFragment(path string) bool {
	return slices.Contains([]string{".def", ".inl", ".ipp", ".tcc", ".inc"}, filepath.Ext(path)) && !IsGenerated(filepath.Base(path))
}

func (p *Program) index() {
	p.declared, p.own = make(map[string][]*cppscan.Decl, 24*len(p.loaded)), map[string][]*cppscan.Decl{}
	p.namespaces = map[string]*Object{"": {Kind: Namespace, program: p, nested: map[string]*Object{}}}
	p.namespace("llvm")
	placeWrappedHeaders(p.loaded)
	for _, u := range p.loaded {
		p.hasWrapped = p.hasWrapped || u.within != ""
		for _, path := range u.file.Namespaces {
			for namespace := p.namespace(u.pathOf(path)); namespace.Scope != nil; namespace = namespace.Scope {
				namespace.openers = append(namespace.openers, u)
			}
		}
		for _, decl := range u.file.Decls {
			switch {
			case decl.Parent != nil && !u.own:
			case decl.Kind == cppscan.UsingNamespaceDecl && !u.own:
				p.directives = append(p.directives, decl)
			case decl.Kind == cppscan.UsingNamespaceDecl:
				u.directives = append(u.directives, decl)
			default:
				for name := range decl.Names {
					if decl.Parent == nil {
						p.declared[name] = append(p.declared[name], decl)
					}
					if u.own {
						p.own[name] = append(p.own[name], decl)
					}
				}
			}
		}
	}
}

// namespaceOf is Decl.Namespace, inside the namespace that the declaration's header is included in.
func (p *Program) namespaceOf(decl *cppscan.Decl) string {
	if !p.hasWrapped {
		return decl.Namespace
	}
	return p.unitOf(decl.File).pathOf(decl.Namespace)
}

func (p *Program) namespace(path string) *Object {
	if known := p.namespaces[path]; known != nil {
		return known
	}
	outer, name := "", path
	if i := strings.LastIndex(path, "::"); i >= 0 {
		outer, name = path[:i], path[i+2:]
	}
	made := &Object{Kind: Namespace, Name: name, Scope: p.namespace(outer), path: path, program: p, nested: map[string]*Object{}}
	p.namespaces[path], made.Scope.nested[name] = made, made
	return made
}

// Scan reads C++ that is in no file. It reads each text once, since p keeps what it learns of the result.
func (p *Program) Scan(code string) *cppscan.File {
	return p.quoted.Value(code, func() *cppscan.File { return cppscan.Scan(newText(code)) })
}

// File returns the own file at path, or nil.
func (p *Program) File(path string) *cppscan.File {
	if i := slices.IndexFunc(p.Files, func(f *cppscan.File) bool { return f.Source.Path == path }); i >= 0 {
		return p.Files[i]
	}
	return nil
}

// Syntax is cppscan.Scan with the conditions decided that the own macros decide.
func (p *Program) Syntax(text *source.File) *cppscan.File {
	if file := p.scans[text]; file != nil {
		return file
	}
	return cppscan.Scan(text)
}

// Owns reports whether a file is one of Files.
func (p *Program) Owns(file *cppscan.File) bool { return p.units[file] != nil && p.units[file].own }

// Named returns the own declarations of name, in whatever scope. The caller must not change the slice.
func (p *Program) Named(name string) []*cppscan.Decl { return p.own[name] }

// Declared is Named for the declarations outside classes, in included files too.
func (p *Program) Declared(name string) []*cppscan.Decl { return p.declared[name] }

// Body returns a function's statements, with the macros of the own files that it includes expanded.
func (p *Program) Body(function *cppscan.Function) *cppscan.Body {
	return p.bodies.get(function, func() *cppscan.Body { return function.BodyWith(p.unitOf(function.File).macro) })
}

// Damaged returns an unknown if an own file could not be read or its brackets do not pair up.
// Anything may have been in the lost part, so nothing can then be called missing.
func (p *Program) Damaged() error {
	if p.unreadable != nil {
		return p.unreadable
	}
	for _, file := range p.Files {
		if file.Damage != nil && !isFragment(file.Source.Path) {
			return model.Unreadable(file.Damage.Span, file.Damage.What)
		}
	}
	return nil
}

// MayHide returns an unknown if name stands where a declaration or a use of it could be missed: in a
// macro, or in code that does not parse. Ask it before calling something missing. Damage to one of
// homes, the files in which the name belongs, hides it even if they do not spell it.
func (p *Program) MayHide(name string, homes ...*source.File) error {
	if p.unreadable != nil {
		return p.unreadable
	}
	for _, file := range p.Files {
		if file.Damage != nil && slices.Contains(homes, file.Source) {
			return model.Unreadable(file.Damage.Span, file.Damage.What)
		}
		if !isFragment(file.Source.Path) && !file.Obscures(name) {
			continue
		}
		for use := range file.Uses(name) {
			return p.Unclear(use, name+" is in a macro, or in code that does not parse")
		}
	}
	return nil
}

// Unclear returns an unknown that points at a line.
func (p *Program) Unclear(at source.Span, why string) error {
	return model.Unknownf("%s:%d: %s", p.Backend.Rel(at.File.Path), at.Line(), why)
}
