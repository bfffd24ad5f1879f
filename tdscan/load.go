// Package tdscan reads TableGen and evaluates it to records.
//
// Load names every record at once, and computes a field only when it is asked for.
// A mistake never stops it: what depends on the mistake becomes unknown.
package tdscan

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/internal/diag"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Cache loads through one view of the files. What it parses stays with each source.File.
type Cache struct{ fs *source.FS }

var (
	outlineOf = source.Parsed(syntax.Outline)
	// treesOf holds a file's tree for each list of gaps.
	treesOf = source.Parsed(func(*source.File) *memo.Map[string, *syntax.Tree] { return new(memo.Map[string, *syntax.Tree]) })
)

// NewCache returns a Cache that reads through files.
func NewCache(files *source.FS) *Cache { return &Cache{fs: files} }

// Options is what llvm-tblgen would be given. Paths are absolute and clean.
type Options struct {
	Root string
	// IncludeDirs are the -I folders, in order. As in llvm-tblgen, the folder of the including
	// file is not searched unless it is listed.
	IncludeDirs []string
	Macros      []string // the -D names
	// IsUser tells the user's files, whose mistakes are Problems, from LLVM's. Nil means all.
	IsUser func(path string) bool
	// AnyVersion takes the syntax of every llvm-tblgen, for when the user's is not known.
	AnyVersion bool
	// Defer names includes, such as other targets' intrinsics, that are evaluated only if the rest turns out to need them.
	// Until then, Set.Record finds their intrinsics, but no list has any of their records. Nil means none.
	Defer func(path string) bool
}

// Load evaluates a root file. It fails only if that file cannot be read.
func (c *Cache) Load(options Options) (*Set, error) {
	root, err := c.fs.Read(options.Root)
	if err != nil {
		return nil, err
	}
	e, top := c.evaluate(options, root, nil)
	if spliced, isWrong := top.splice(); spliced != nil {
		e, _ = c.evaluate(options, root, spliced)
	} else if isWrong && len(e.problems) == 0 {
		e.blameInclude()
	}
	options.Defer = nil
	if e.needsAll = e.needsAll || e.clashesWithDeferred(); !e.needsAll {
		e.verify()
	}
	if e.needsAll {
		return c.Load(options)
	}
	e.explainUndefined()
	e.loaded = true
	return &Set{e, sync.OnceValues(func() (*Set, error) { return c.Load(options) })}, nil
}

// evaluate runs the statements of root, or those of spliced in their place if that is not nil.
func (c *Cache) evaluate(options Options, root *source.File, spliced *syntax.Tree) (*evaluator, *unit) {
	e := newEvaluator(c, options)
	e.dialect = e.detectDialect()
	p := preprocessor{e: e, macros: map[string]bool{}}
	for _, macro := range options.Macros {
		p.macros[macro] = true
	}
	top := p.include(root, false)
	if spliced != nil {
		top = top.withTree(spliced)
	}
	if len(e.deferred) > 0 {
		go e.deferredStems()
	}
	e.defs = make(map[string]*Record, p.size/bytesPerRecord)
	e.running = true
	e.bindUnit(top, &scope{owner: e.top.owner, outermost: true}, nil)
	e.running, e.top.clock = false, len(e.records)
	return e, top
}

// bytesPerRecord is roughly how much source real backends spend on a named record.
const bytesPerRecord = 200

// unit is one inclusion of a file.
type unit struct {
	file       *source.File
	user       bool
	isDeferred bool
	gaps       []syntax.Gap
	tree       func() *syntax.Tree
	includes   []inclusion // in order; one that failed is left out
}

type inclusion struct {
	syntax.Directive
	unit *unit
}

// included returns the unit that a quoted name stands for, or nil.
func (u *unit) included(name source.Span) *unit {
	if i := slices.IndexFunc(u.includes, func(in inclusion) bool { return in.Span == name }); i >= 0 {
		return u.includes[i].unit
	}
	return nil
}

type preprocessor struct {
	e      *evaluator
	macros map[string]bool
	open   []opened
	count  int
	size   int
}

// opened is a file being read. Opening it again is a cycle unless a macro, such as its include
// guard, has been defined since.
type opened struct {
	file   *source.File
	macros int
}

type conditional struct {
	at          source.Span
	sawElse     bool
	outerHidden bool
}

// include follows the directives of file, and starts parsing it.
func (p *preprocessor) include(file *source.File, isDeferred bool) *unit {
	e := p.e
	u := &unit{file: file, user: e.addFile(file), isDeferred: isDeferred}
	p.count++
	p.open = append(p.open, opened{file, len(p.macros)})
	u.gaps = p.follow(u, outlineOf(file))
	p.open = p.open[:len(p.open)-1]
	if isDeferred {
		e.deferred, e.needsAll = append(e.deferred, file), e.needsAll || u.user
		u.tree = func() *syntax.Tree { return syntax.Parse(source.NewFile(file.Path, ""), nil) }
		return u
	}

	p.size += len(file.Text)
	key := fmt.Sprint(u.gaps)
	u.tree = func() *syntax.Tree {
		return treesOf(file).Value(key, func() *syntax.Tree { return syntax.Parse(file, u.gaps) })
	}
	go func() {
		defer func() { _ = recover() }() // it is raised again in Load, where the caller can catch it
		u.tree()
	}()
	return u
}

func (p *preprocessor) follow(u *unit, directives []syntax.Directive) []syntax.Gap {
	var gaps []syntax.Gap
	var open []conditional
	hidden := false
	for _, d := range directives {
		if d.Word == "include" {
			if !hidden {
				p.resolve(u, d)
			}
			continue
		}
		if !hidden {
			gaps = append(gaps, syntax.Gap{Start: d.Span.Start})
		}
		gaps[len(gaps)-1].End = d.Span.End
		hidden, open = p.apply(d, hidden, open)
	}
	if len(open) > 0 {
		at := open[len(open)-1].at
		p.malformed(at, "this `"+at.Text()+"` has no `#endif`", "reached EOF without matching #endif")
		if hidden {
			gaps[len(gaps)-1].End = len(at.File.Text)
		}
	}
	return gaps
}

func (p *preprocessor) apply(d syntax.Directive, hidden bool, open []conditional) (bool, []conditional) {
	if d.Word != "#else" && d.Word != "#endif" {
		if d.Arg == "" {
			p.malformed(d.Span, "`"+d.Word+"` needs the name of a macro", "expected macro name after "+d.Word)
		}
		if d.Word != "#define" {
			return hidden || p.macros[d.Arg] != (d.Word == "#ifdef"), append(open, conditional{at: d.Span, outerHidden: hidden})
		}
		if !hidden {
			p.macros[d.Arg] = true
		}
		return hidden, open
	}
	if len(open) == 0 {
		p.malformed(d.Span, "this `"+d.Word+"` has no `#ifdef` or `#ifndef`", d.Word+" without #ifdef")
		return hidden, open
	}
	last := &open[len(open)-1]
	if d.Word == "#endif" {
		return last.outerHidden, open[:len(open)-1]
	}
	if last.sawElse {
		p.malformed(d.Span, "this is a second `#else` for one condition", "double #else")
	}
	last.sawElse = true
	return last.outerHidden || !hidden, open
}

func (p *preprocessor) malformed(at source.Span, message, tblgen string) {
	p.e.blind = p.e.report(Problem{Kind: Syntax, Span: at, Subject: at.Text(), Message: message, Tblgen: tblgen})
	p.e.incomplete = true
}

func (p *preprocessor) resolve(u *unit, d syntax.Directive) {
	problem := Problem{Kind: Limit, Span: d.Span, Subject: d.Arg}
	file, err := p.e.findFile(d.Arg)
	if errors.Is(err, fs.ErrNotExist) {
		meant := p.e.nearestFile(d.Arg)
		p.e.report(Problem{
			Kind: MissingInclude, Span: d.Span, Subject: d.Arg, Suggestion: meant, Tblgen: "could not find include file '" + d.Arg + "'",
			Message: fmt.Sprintf("the included file %q is in none of the include folders", d.Arg),
		})
		if !strings.EqualFold(meant, d.Arg) {
			return
		}
		file, err = p.e.findFile(meant) // as on the author's machine, whose file names have no case
	}
	switch {
	case err != nil:
		p.e.noteUnknown(d.Span, err.Error())
		return
	case slices.Contains(p.open, opened{file, len(p.macros)}):
		problem.Kind, problem.Message = IncludeCycle, fmt.Sprintf("%q includes itself, directly or through other files", d.Arg)
	case len(p.open) >= MaxIncludeDepth:
		problem.Message = fmt.Sprintf("includes nest deeper than the limit of %d", MaxIncludeDepth)
	case p.count >= MaxIncludes:
		problem.Subject, problem.Message = "includes", fmt.Sprintf("more files are included than the limit of %d", MaxIncludes)
	default:
		isDeferred := u.isDeferred || p.e.options.Defer != nil && p.e.options.Defer(file.Path)
		u.includes = append(u.includes, inclusion{d, p.include(file, isDeferred)})
		return
	}
	p.e.report(problem)
}

func (e *evaluator) searchPaths(name string) []string {
	if filepath.IsAbs(name) {
		return []string{filepath.Clean(name)}
	}
	paths := make([]string, len(e.options.IncludeDirs))
	for i, dir := range e.options.IncludeDirs {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func (e *evaluator) findFile(name string) (*source.File, error) {
	for _, path := range e.searchPaths(name) {
		if e.cache.fs.IsDir(path) {
			continue
		}
		if file, err := e.cache.fs.Read(path); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, fs.ErrNotExist
}

func (e *evaluator) nearestFile(name string) string {
	var names []string
	for _, path := range e.searchPaths(name) {
		entries, _ := e.cache.fs.List(filepath.Dir(path))
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name, ".td") {
				names = append(names, entry.Name)
			}
		}
	}
	dir, base := filepath.Split(name)
	if nearest, ok := diag.Nearest(base, slices.Values(names)); ok {
		return dir + nearest
	}
	return ""
}

func (e *evaluator) addFile(file *source.File) (user bool) {
	user, seen := e.userFiles[file]
	if seen {
		return user
	}
	user = e.options.IsUser == nil || e.options.IsUser(file.Path)
	e.userFiles[file] = user
	e.files = append(e.files, file)
	if strings.HasPrefix(file.Text, source.BOM) {
		e.report(Problem{
			Kind: BOM, Span: file.Span(0, len(source.BOM)), Subject: filepath.Base(file.Path), Tblgen: "unexpected character",
			Message: filepath.Base(file.Path) + " starts with a UTF-8 byte order mark, which llvm-tblgen refuses",
		})
	}
	return user
}
