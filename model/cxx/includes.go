package cxx

import (
	"cmp"
	"iter"
	"math/big"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
)

// unit is a file in the include graph.
type unit struct {
	file       *cppscan.File
	own        bool
	isSource   bool
	number     int      // from 1, in the order of loading; 0 outside the program
	paths      []string // of its includes, "" for one that is not found; then of the implied ones
	includes   []*unit  // nil for one that is not read
	directives []*cppscan.Decl
	within     string // the namespace that a header is included in

	reach    cell[reach]
	macros   func() map[string]*cppscan.Macro
	opened   cell[map[*Object][]*Object]
	lookups  table[lookupKey, []*Object]
	compiled cell[build.Answer]
	sources  cell[[]*cppscan.File]
	unseen   cell[error]
}

// IsGenerated reports whether an #include names the output of one of the backend's tablegen steps.
func IsGenerated(name string) bool {
	return path.Ext(name) == ".inc" && !IsLLVMHeader(name) && strings.Contains(path.Base(name), "Gen")
}

// IsLLVMHeader reports whether an #include is spelt as those of LLVM's files are.
func IsLLVMHeader(name string) bool {
	return strings.HasPrefix(name, "llvm/") || strings.HasPrefix(name, "llvm-c/")
}

// load reads the own files and then, wave by wave, the headers that they include. Of fragments
// such as .def files it reads only the own ones.
func (p *Program) load(paths []string) []*unit {
	var units []*unit
	byPath, queued := map[string]*unit{}, map[string]bool{}
	for _, path := range paths {
		queued[path] = true
	}
	for own := true; len(paths) > 0; own = false {
		wave := p.scan(paths, own)
		if paths = nil; own {
			wave = p.decideConditions(wave)
		}
		for _, u := range wave {
			units, byPath[u.file.Source.Path], p.units[u.file], p.scans[u.file.Source] = append(units, u), u, u, u.file
			if u.number = len(units); own {
				p.Files = append(p.Files, u.file)
			}
			for _, path := range u.paths {
				if model.IsCppHeader(path) && !queued[path] {
					paths, queued[path] = append(paths, path), true
				}
			}
		}
	}
	for _, u := range units {
		for _, path := range u.paths {
			u.includes = append(u.includes, byPath[path])
		}
	}
	return units
}

func (p *Program) scan(paths []string, own bool) []*unit {
	units, errs := make([]*unit, len(paths)), make([]error, len(paths))
	onAllCores(len(paths), func(i int) { units[i], errs[i] = p.scanOne(paths[i], own) })
	if own {
		p.unreadable = cmp.Or(errs...)
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return u == nil })
}

func (p *Program) scanOne(path string, own bool) (*unit, error) {
	text, err := p.Backend.FS.Read(path)
	if err != nil {
		return nil, err
	}
	file := cppscan.Scan(text)
	if file.Damage != nil && file.Damage.PastLimit {
		p.Backend.FS.Refuse(file.Damage.Span, file.Damage.What)
	}
	return p.newLinkedUnit(file, own), nil
}

func (p *Program) newLinkedUnit(file *cppscan.File, own bool) *unit {
	u := newUnit(file, own)
	for _, include := range file.Includes {
		u.paths = append(u.paths, p.resolveAsMeant(file, include, own))
	}
	if own {
		u.paths = append(u.paths, p.impliedIncludes(file)...)
	}
	return u
}

func newUnit(file *cppscan.File, own bool) *unit {
	u := &unit{file: file, own: own, isSource: model.IsCppSource(file.Source.Path)}
	u.macros = sync.OnceValue(u.includedMacros)
	return u
}

// unitOf also takes a file that is no part of the program, such as C++ that a record quotes.
func (p *Program) unitOf(file *cppscan.File) *unit {
	if u := p.units[file]; u != nil {
		return u
	}
	return p.strangers.Value(file, func() *unit { return newUnit(file, false) })
}

// Resolve returns the path of the file that an #include finds, or "". Generated files are never found.
func (p *Program) Resolve(from *cppscan.File, include cppscan.Include) string {
	key := includeKey{filepath.Dir(from.Source.Path), include.Path, include.Angled}
	if b := p.Backend; b.LLVM != nil && IsLLVMHeader(include.Path) && source.Within(b.LLVM.IncludeDir(), key.folder) {
		key.folder = b.LLVM.IncludeDir() // LLVM's headers all find each other alike
	}
	return p.resolved.get(key, func() string { return p.resolve(key.folder, include) })
}

type includeKey struct {
	folder, name string
	isAngled     bool
}

func (p *Program) resolve(here string, include cppscan.Include) string {
	name, b := filepath.FromSlash(strings.ReplaceAll(include.Path, `\`, "/")), p.Backend
	if IsGenerated(include.Path) || include.Angled && filepath.Ext(name) == "" {
		return ""
	}
	var dirs []string
	switch {
	case filepath.IsAbs(name):
		dirs = []string{""}
	case b.LLVM != nil && IsLLVMHeader(include.Path) && source.Within(b.LLVM.IncludeDir(), here):
		dirs = b.LLVM.IncludeDirs()
	case IsLLVMHeader(include.Path):
		dirs = p.includePath
	case b.LLVM != nil && b.LLVM.Overlay != "" && source.Within(b.LLVM.IncludeDirs()[0], here):
		// A patched header has its neighbours in the LLVM that it patches.
		dirs = []string{here, filepath.Join(b.LLVM.Root, b.LLVM.Rel(here))}
	default:
		// CMake puts the folder of a library's list on the path of its sources, wherever below it they lie.
		for dirs = []string{here}; here != b.Dir && b.Owns(here); dirs = append(dirs, here) {
			here = filepath.Dir(here)
		}
		dirs = append(dirs, p.includePath...)
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); b.FS.IsFile(path) {
			return path
		}
	}
	return ""
}

// reach is a unit and what it includes, directly or not.
type reach struct {
	nearestFirst []*unit
	numbers      *big.Int // as a set of bits
}

func (u *unit) reached() reach {
	return u.reach.get(func() reach {
		r := reach{[]*unit{u}, new(big.Int).SetBit(new(big.Int), u.number, 1)}
		for next := 0; next < len(r.nearestFirst); next++ {
			for _, included := range r.nearestFirst[next].includes {
				if included != nil && r.numbers.Bit(included.number) == 0 {
					r.nearestFirst = append(r.nearestFirst, included)
					r.numbers.SetBit(r.numbers, included.number, 1)
				}
			}
		}
		return r
	})
}

// closure yields u and what it includes, nearest first.
func (u *unit) closure(yield func(*unit) bool) { slices.Values(u.reached().nearestFirst)(yield) }

// placeWrappedHeaders finds the own headers that open a namespace, and that every #include puts inside the same other one.
func placeWrappedHeaders(units []*unit) {
	isPlaced := map[*unit]bool{}
	for _, u := range units {
		for i, include := range u.file.Includes {
			switch header := u.includes[i]; {
			case header == nil || !header.own || !model.IsCppHeader(include.Path) || len(header.file.Namespaces) == 0:
			case !isPlaced[header]:
				header.within, isPlaced[header] = include.Namespace, true
			case header.within != include.Namespace:
				header.within = ""
			}
		}
	}
}

// pathOf returns the whole path of a namespace that the file of u spells.
func (u *unit) pathOf(namespace string) string {
	if u.within == "" {
		return namespace
	}
	return strings.TrimSuffix(u.within+"::"+namespace, "::")
}

// sees reports whether u is other, or includes it directly or not.
func (u *unit) sees(other *unit) bool {
	return u == other || other != nil && other.number > 0 && u.reached().numbers.Bit(other.number) == 1
}

// Included returns the file that the i-th #include of a file brings in, or nil if that is not read.
func (p *Program) Included(from *cppscan.File, i int) *cppscan.File {
	if u := p.unitOf(from); i < len(u.includes) && u.includes[i] != nil {
		return u.includes[i].file
	}
	return nil
}

// Includes reports whether from is file, or includes it directly or not.
func (p *Program) Includes(from, file *cppscan.File) bool {
	return p.unitOf(from).sees(p.unitOf(file))
}

// Closure yields from and each file that it includes, directly or not, nearest first.
func (p *Program) Closure(from *cppscan.File) iter.Seq[*cppscan.File] {
	return func(yield func(*cppscan.File) bool) {
		p.unitOf(from).closure(func(u *unit) bool { return yield(u.file) })
	}
}

// Compiled says whether the compiler sees an own file: as a source that CMake lists, or through
// one's includes. A backend that has no library or no top CMakeLists.txt yet is meant to compile all of its sources.
func (p *Program) Compiled(file *cppscan.File) build.Answer {
	u := p.unitOf(file)
	return u.compiled.get(func() build.Answer {
		best := build.No
		for _, src := range p.Files {
			if !model.IsCppSource(src.Source.Path) {
				continue
			}
			answer := p.listed(src)
			if answer > best && p.units[src].sees(u) && slices.Contains(slices.Collect(p.SureClosure(src)), file) {
				best = answer
			} else if min(answer, build.Maybe) > best && p.units[src].sees(u) {
				best = build.Maybe
			}
		}
		return best
	})
}

func (p *Program) listed(src *cppscan.File) build.Answer {
	built := build.Of(p.Backend)
	if (len(built.Libraries) == 0 || built.LacksTopList() && !built.IsInCopy(src.Source.Path)) && built.Foreign() == nil {
		return build.Yes
	}
	answer, _ := built.Compiled(src.Source.Path)
	return answer
}

// SureClosure is Closure through only the own files, and the includes that are under no undecided #if.
func (p *Program) SureClosure(from *cppscan.File) iter.Seq[*cppscan.File] {
	return func(yield func(*cppscan.File) bool) {
		reached := []*unit{p.unitOf(from)}
		for next := 0; next < len(reached) && yield(reached[next].file); next++ {
			u := reached[next]
			for i, included := range u.includes {
				if included != nil && included.own && !slices.Contains(reached, included) && !u.file.IsConditional(u.file.Includes[i].Span) {
					reached = append(reached, included)
				}
			}
		}
	}
}

// IsCompiled reports whether the compiler is sure to see a span of an own file.
func (p *Program) IsCompiled(span source.Span) bool {
	file := p.Syntax(span.File)
	return p.Owns(file) && p.Compiled(file) == build.Yes && !file.IsConditional(span)
}

// includedMacros returns what the own headers that u includes leave defined. A name is there with
// nil when its definition is in doubt.
func (u *unit) includedMacros() map[string]*cppscan.Macro {
	macros := map[string]*cppscan.Macro{}
	if !u.own {
		return macros
	}
	for other := range u.closure {
		if !other.own || other == u {
			continue
		}
		for _, macro := range other.file.Macros {
			if _, again := macros[macro.Name]; again || other.file.IsConditional(macro.Span) {
				macros[macro.Name] = nil
			} else if other.file.Macro(macro.Name, len(other.file.Source.Text)) == macro {
				macros[macro.Name] = macro
			}
		}
	}
	return macros
}

func (u *unit) macro(name string) *cppscan.Macro { return u.macros()[name] }

// DefinesMacro reports whether any own file has a #define of name, in force or not.
func (p *Program) DefinesMacro(name string) bool {
	return slices.ContainsFunc(p.Files, func(file *cppscan.File) bool {
		return slices.ContainsFunc(file.Macros, func(macro *cppscan.Macro) bool { return macro.Name == name })
	})
}

// Macro returns the own definition of a macro that holds at a place, or nil. LLVM's are not expanded.
func (p *Program) Macro(name string, at source.Span) *cppscan.Macro {
	file := p.Syntax(at.File)
	if macro := file.Macro(name, at.Start); macro != nil && macro.HoldsAt(at) {
		return macro
	}
	return p.unitOf(file).macro(name)
}
