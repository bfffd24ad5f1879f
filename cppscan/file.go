// Package cppscan turns C++ into plain facts.
//
// Scan makes one lexical pass: it reads the directives and cuts the file into declarations,
// indexed by name. Tree-sitter then parses a declaration, or a function's body, when it is first
// asked for. So a syntax error costs one declaration, and a large file costs what is used of it.
//
// Everything here is safe for concurrent use.
package cppscan

import (
	"slices"
	"sort"
	"sync"

	"backendlint/internal/memo"
	"backendlint/internal/source"
)

// MaxNesting is the depth of brackets, and of #if, past which a file is not read.
const MaxNesting = 256

// File is one C++ file, without what it includes.
type File struct {
	Source   *source.File
	Includes []Include
	Macros   []*Macro
	// Undefined holds the name of each #undef.
	Undefined  []string
	Conditions []Condition
	// Namespaces holds the full name of each namespace, as often as it is opened.
	Namespaces []string
	// Decls holds every declaration outside function bodies, class members too, in source order.
	Decls []*Decl
	// Damage is set when the brackets do not pair up. Declarations may then be lost or misplaced.
	Damage *Damage

	prose       ranges // comments and literals
	dead        ranges // the branches of conditionals that were not read
	dropped     ranges // those of them that may yet be compiled
	conditional ranges
	truths      map[int]bool // of the conditions that were decided for it
	decided     memo.Map[string, *File]

	indexDecls sync.Once
	byName     map[string][]*Decl
	macros     map[string][]*Macro

	members     memberIndex
	findObscure sync.Once
	obscure     []source.Span
}

// Damage is the first place where a file's structure breaks.
type Damage struct {
	Span source.Span
	What string
	// PastLimit says that the file may well be right, and is too deeply nested for us.
	PastLimit bool
}

// Scan reads the directives and the outline of a file, once.
func Scan(src *source.File) *File { return scanOnce(src) }

var scanOnce = source.Parsed(func(src *source.File) *File { return read(src, nil) })

func read(src *source.File, truths map[int]bool) *File {
	file := scan(src, truths, false)
	if file.Damage == nil || file.Damage.PastLimit {
		return file
	}
	// A brace in the first column usually ends a function, which confines the damage to that one.
	return scan(src, truths, true)
}

func scan(src *source.File, truths map[int]bool, trustColumns bool) *File {
	file := &File{Source: src, truths: truths}
	file.prose = make(ranges, 0, len(src.Text)/160)
	s := borrowScratch()
	defer s.release()
	o := outliner{trustColumns: trustColumns, head: s.lexed[:0]}
	o.preprocessor = preprocessor{file: file, lexer: lexer{text: src.Text, pos: file.whole().Start, startsLine: true}, line: s.prepared[:0]}
	o.run()
	s.lexed, s.prepared = o.head, o.line
	return file
}

// Named returns the declarations that appear to declare name, at any depth.
func (f *File) Named(name string) []*Decl {
	f.indexDecls.Do(func() {
		f.byName = make(map[string][]*Decl, len(f.Decls))
		for _, decl := range f.Decls {
			f.byName[decl.Name] = append(f.byName[decl.Name], decl)
			for _, other := range decl.OtherNames {
				f.byName[other] = append(f.byName[other], decl)
			}
		}
	})
	return f.byName[name]
}

// Functions returns the declarations and definitions of the functions and methods called name.
func (f *File) Functions(name string) []*Function { return collect(f.Named(name), (*Decl).Function) }

// Classes returns the definitions of the classes called name.
func (f *File) Classes(name string) []*Class { return collect(f.Named(name), (*Decl).Class) }

// Enums returns the definitions of the enums called name; "" gives the unnamed ones.
func (f *File) Enums(name string) []*Enum { return collect(f.Named(name), (*Decl).Enum) }

// DeclAt returns the innermost declaration that holds span, or nil.
func (f *File) DeclAt(span source.Span) *Decl {
	i := sort.Search(len(f.Decls), func(i int) bool { return f.Decls[i].Span.Start > span.Start })
	if i == 0 {
		return nil
	}
	decl := f.Decls[i-1]
	for decl != nil && !decl.Span.Contains(span) {
		decl = decl.Parent
	}
	return decl
}

// IsConditional reports whether span starts under an #if that is not decided.
// Such code counts as present, but a mistake in it may never be compiled.
func (f *File) IsConditional(span source.Span) bool { return f.conditional.holds(span.Start) }

// IncludesIn returns the #include lines that stand inside span.
func (f *File) IncludesIn(span source.Span) []Include {
	if span.File != f.Source {
		return nil
	}
	from := sort.Search(len(f.Includes), func(i int) bool { return f.Includes[i].Span.Start >= span.Start })
	to := sort.Search(len(f.Includes), func(i int) bool { return f.Includes[i].Span.End > span.End })
	return slices.Clone(f.Includes[from:max(from, to)])
}

func (f *File) damage(tok token, what string) {
	if f.Damage == nil {
		f.Damage = &Damage{Span: f.span(tok), What: what}
	}
}

func (f *File) span(tok token) source.Span { return f.Source.Span(tok.start, tok.end) }

func collect[T any](decls []*Decl, as func(*Decl) *T) []*T {
	var list []*T
	for _, decl := range decls {
		if value := as(decl); value != nil {
			list = append(list, value)
		}
	}
	return list
}

// ranges is a sorted list of byte ranges that do not overlap.
type ranges []struct{ start, end int32 }

func (r *ranges) add(start, end int) {
	*r = append(*r, struct{ start, end int32 }{int32(start), int32(end)})
}

// endOf returns the end of the range that holds offset.
func (r ranges) endOf(offset int) (int, bool) {
	i := sort.Search(len(r), func(i int) bool { return int(r[i].end) > offset })
	if i < len(r) && int(r[i].start) <= offset {
		return int(r[i].end), true
	}
	return 0, false
}

func (r ranges) holds(offset int) bool {
	_, ok := r.endOf(offset)
	return ok
}

func (r ranges) overlaps(span source.Span) bool {
	i := sort.Search(len(r), func(i int) bool { return int(r[i].end) > span.Start })
	return i < len(r) && int(r[i].start) < span.End
}
