package tdscan

import (
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// This file keeps one mistake from showing as many undefined names.

var (
	definition = regexp.MustCompile(`\b(?:defm?|class|multiclass|defvar|deftype|defset)\s+([^:;{=\n]*)`)
	includes   = regexp.MustCompile(`include|\.td"`)
	word       = regexp.MustCompile(`\w+`)
)

// lose notes that n, which could not be evaluated, may have defined names.
func (e *evaluator) lose(n syntax.Node) {
	text := n.Text()
	e.incomplete = true
	if includes.MatchString(text) {
		e.blind = &unknown{"a file was not included, because of a syntax error"}
	}
	words := word.FindAllString(text, -1)
	if n.Kind() == syntax.Bad || n.Kind() == syntax.Block { // we cannot tell which words are definitions
		for _, name := range words {
			e.symbol(name).isLost = true
		}
	}
	if n.Kind() == syntax.Bad && len(words) > 1 && !slices.Contains([]string{"let", "foreach", "if", "assert", "dump"}, words[0]) {
		e.lost = append(e.lost, words[1]) // the keyword may be what is misspelt
	}
	for _, match := range definition.FindAllStringSubmatch(text, -1) {
		e.lost = append(e.lost, word.FindAllString(match[1], -1)...)
	}
}

// excuse returns the earlier mistake that may be why name is undefined, if there is one.
func (e *evaluator) excuse(name string) *unknown {
	if e.missed(name, false); e.needsAll && e.halted != nil {
		return e.halted
	}
	if e.blind != nil {
		return e.blind
	}
	if e.symbol(name).isLost || slices.ContainsFunc(e.lost, func(stem string) bool { return strings.Contains(name, stem) }) {
		return &unknown{"the definition of " + name + " could not be evaluated"}
	}
	return nil
}

// suggest is costly, so it answers only for problems that will be kept.
func (e *evaluator) suggest(name string, candidates iter.Seq[string]) string {
	const maxSuggestions = 50
	if e.loaded || e.suggested[name] || len(e.suggested) >= maxSuggestions {
		return ""
	}
	e.suggested[name] = true
	nearest, _ := diag.Nearest(name, candidates)
	return nearest
}

func (e *evaluator) symbolsWhere(keep func(*symbol) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, sym := range e.symbols {
			if keep(sym) && !yield(name) {
				return
			}
		}
	}
}

func (e *evaluator) undefinedClass(s *scope, at syntax.Node, wantMulticlass bool) *unknown {
	name := at.Text()
	if why := e.excuse(name); why != nil {
		return why
	}
	p := Problem{Kind: UndefinedClass, Subject: name, Message: "the class " + name + " is not defined",
		Tblgen: "Couldn't find class '" + name + "'"}
	if wantMulticlass {
		p.Message, p.Tblgen = "the multiclass "+name+" is not defined", "Couldn't find multiclass '"+name+"'"
	}
	switch sym := e.symbol(name); {
	case sym.multiclass != nil:
		p.Message = name + " is a multiclass, so it needs `defm`"
	case sym.class != nil:
		p.Message = name + " is a class, so it needs `def`"
	case e.defs[name] != nil:
		p.Message = name + " is a def, not a class"
	default:
		p.Suggestion = e.suggest(name, e.symbolsWhere(func(sym *symbol) bool {
			return wantMulticlass && sym.multiclass != nil || !wantMulticlass && sym.class != nil
		}))
	}
	return e.mistake(s, at, p)
}

func (e *evaluator) undefinedName(s *scope, at syntax.Node) *unknown {
	name := at.Text()
	if why := e.excuse(name); why != nil {
		return why
	}
	if s.body != nil && s.body.opaque {
		return s.body.damage
	}
	p := Problem{Kind: UndefinedName, Subject: name, Message: name + " is not defined", Tblgen: "Variable not defined: '" + name + "'"}
	if e.symbol(name).class != nil {
		p.Message = name + " is a class, not a def"
		return e.mistake(s, at, p)
	}
	visible := e.symbolsWhere(func(sym *symbol) bool { return sym.global != nil || e.local(s, sym) != nil })
	p.Suggestion = e.suggest(name, func(yield func(string) bool) {
		for _, names := range []iter.Seq[string]{visible, maps.Keys(e.defs)} {
			for name := range names {
				if !yield(name) {
					return
				}
			}
		}
	})
	return e.mistake(s, at, p)
}

// explainUndefined finds the undefined names that a file does define, too late or without being
// included, and keeps one problem for each such file.
func (e *evaluator) explainUndefined() {
	var elsewhere map[string]source.Span
	explained := map[*source.File]bool{}
	kept, isFileLeftOut := e.problems[:0], false
	for _, p := range e.problems {
		if strings.HasSuffix(p.Message, " is not defined") {
			at, why := e.definitionOf(p), " before it is used: it is defined later, in "
			if !at.Valid() {
				if elsewhere == nil {
					elsewhere = e.definitionsNotIncluded()
				}
				at, why = elsewhere[p.Subject], ": nothing includes the file that defines it, "
				isFileLeftOut = isFileLeftOut || at.Valid()
			}
			if at.Valid() {
				if at.File != p.Span.File {
					if explained[at.File] {
						continue
					}
					explained[at.File] = true
				}
				p.Message += why + filepath.Base(at.File.Path)
				p.Suggestion, p.Related = "", append(p.Related, diag.Label{Span: at, Text: "defined here"})
			}
		}
		kept = append(kept, p)
	}
	e.incomplete = e.incomplete || isFileLeftOut
	// The defs of a file that is left out may have pasted names, which its text does not show.
	e.problems = slices.DeleteFunc(kept, func(p Problem) bool {
		return isFileLeftOut && p.Kind == UndefinedName && strings.HasSuffix(p.Message, " is not defined") && p.Suggestion == ""
	})
}

func (e *evaluator) definitionOf(p Problem) source.Span {
	sym := e.symbol(p.Subject)
	switch {
	case p.Kind == UndefinedName && e.defs[p.Subject] != nil:
		return e.defs[p.Subject].Span()
	case p.Kind == UndefinedClass && sym.class != nil:
		return sym.class.Span()
	case p.Kind == UndefinedClass && sym.multiclass != nil:
		return sym.multiclass.node.First().Span()
	}
	return source.Span{}
}

// definitionsNotIncluded maps names to the file that would have brought them in: one beside the
// root, or Target.td for all that it includes.
func (e *evaluator) definitionsNotIncluded() map[string]source.Span {
	found := map[string]source.Span{}
	seen := maps.Clone(e.userFiles)
	var scan func(file *source.File, via source.Span)
	scan = func(file *source.File, via source.Span) {
		if _, done := seen[file]; done {
			return
		}
		seen[file] = true
		for _, match := range definition.FindAllStringSubmatchIndex(file.Text, -1) {
			name, at := word.FindString(file.Text[match[2]:match[3]]), via
			before := file.Text[strings.LastIndexByte(file.Text[:match[0]], '\n')+1 : match[0]]
			if !at.Valid() {
				at = file.Span(match[2], match[2]+len(name))
			}
			if !found[name].Valid() && !strings.Contains(before, "//") {
				found[name] = at
			}
		}
		for _, d := range syntax.Outline(file) {
			if included, err := e.findFile(d.Arg); via.Valid() && d.Word == "include" && err == nil {
				scan(included, via)
			}
		}
	}
	if target, err := e.findFile("llvm/Target/Target.td"); err == nil {
		scan(target, target.LineSpan(1))
	}
	dir := filepath.Dir(e.options.Root)
	entries, _ := e.cache.fs.List(dir)
	for _, entry := range entries {
		if entry.IsDir || !strings.HasSuffix(entry.Name, ".td") {
			continue
		}
		if file, err := e.cache.fs.Read(filepath.Join(dir, entry.Name)); err == nil {
			scan(file, source.Span{})
		}
	}
	return found
}
