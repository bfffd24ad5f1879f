package cppscan

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Uses yields each place where the identifier stands in code or in a directive.
// Comments, literals and `#if 0` do not count. It parses nothing.
func (f *File) Uses(word string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		if word == "" || !f.words.mayHold(word) {
			return
		}
		for span := range f.WordsStarting(word) {
			if span.End-span.Start == len(word) && !yield(span) {
				return
			}
		}
	}
}

// WordsStarting is Uses for every identifier that starts with prefix. It reads the whole text.
func (f *File) WordsStarting(prefix string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		text := f.Source.Text
		for end := 0; prefix != ""; {
			i := strings.Index(text[end:], prefix)
			if i < 0 {
				return
			}
			start := end + i
			for end = start + len(prefix); end < len(text) && wordBytes[text[end]]; {
				end++
			}
			if start > 0 && wordBytes[text[start-1]] && text[:start] != source.BOM {
				continue
			}
			if word := f.Source.Span(start, end); f.IsCode(word) && !yield(word) {
				return
			}
		}
	}
}

// IsCode reports whether span starts outside comments, literals and `#if 0`.
func (f *File) IsCode(span source.Span) bool {
	return !f.prose.holds(span.Start) && (!f.dead.holds(span.Start) || f.dropped.holds(span.Start))
}

// Mentions reports whether Uses yields anything.
func (f *File) Mentions(word string) bool {
	for range f.Uses(word) {
		return true
	}
	return false
}

// UsesIn yields the NAME of each `scope::NAME`.
func (f *File) UsesIn(scope string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for use := range f.Uses(scope) {
			if colons := TokenAfter(use); colons.Text() == "::" {
				if name := TokenAfter(colons); isWord(name.Text()) && !yield(name) {
					return
				}
			}
		}
	}
}

// TokenAfter returns the token that follows span; it is empty at the end of the file.
func TokenAfter(span source.Span) source.Span {
	for l := (lexer{text: span.File.Text, pos: span.End}); ; {
		if tok := l.next(); tok.kind != tokenComment {
			return span.File.Span(tok.start, tok.end)
		}
	}
}

// Words yields the identifiers and keywords in span, those of directives and unread branches aside.
// It parses nothing, so it is the cheap way to learn whether a body is worth parsing.
func (f *File) Words(span source.Span) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for tok := range f.tokens(span) {
			if tok.kind == tokenWord && !yield(f.span(tok)) {
				return
			}
		}
	}
}

// DeclsUsing returns the innermost declarations in which word is used, each once.
func (f *File) DeclsUsing(word string) []*Decl {
	var decls []*Decl
	for use := range f.Uses(word) {
		if decl := f.DeclAt(use); decl != nil && !slices.Contains(decls, decl) {
			decls = append(decls, decl)
		}
	}
	return decls
}

// Obscures reports whether word stands where a declaration of it could be missed: in a macro or
// its arguments, in a branch that was not read, or in a declaration that does not parse.
func (f *File) Obscures(word string) bool {
	for use := range f.Uses(word) {
		if f.Damage != nil || f.dropped.holds(use.Start) || f.MacroAt(use) != nil {
			return true
		}
		if decl := f.DeclAt(use); decl != nil && !decl.BodySpan.Contains(use) && (decl.Kind == MacroDecl || decl.Broken()) {
			return true
		}
	}
	return false
}

// tokens yields the tokens that Scan read in span.
func (f *File) tokens(span source.Span) iter.Seq[token] {
	return func(yield func(token) bool) {
		for l := (lexer{text: f.Source.Text[:span.End], pos: span.Start}); ; {
			switch tok := l.next(); tok.kind {
			case tokenEnd:
				return
			case tokenComment:
			case tokenDirective:
				if end, ok := f.dead.endOf(tok.end); ok {
					l.pos, l.startsLine = end, true
				}
			default:
				if !yield(tok) {
					return
				}
			}
		}
	}
}

func isWord(text string) bool { return text != "" && wordBytes[text[0]] && !isDigit(text[0]) }

// wordFilter is a Bloom filter of a file's identifiers: most questions about most files end here.
type wordFilter []uint64

func newWordFilter(textSize int) wordFilter {
	filter := make(wordFilter, 1<<bits.Len(uint(textSize/128+32)))
	filter.add("")
	return filter
}

func (w wordFilter) slot(word string) (index uint64, mask uint64) {
	hash := uint64(len(word))
	for i := range len(word) {
		hash = hash*31 + uint64(word[i])
	}
	hash *= 0x9e3779b97f4a7c15
	return hash >> 24 & uint64(len(w)-1), 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63)
}

func (w wordFilter) add(word string) {
	index, mask := w.slot(word)
	w[index] |= mask
}

func (w wordFilter) mayHold(word string) bool {
	index, mask := w.slot(word)
	return w[index]&mask == mask
}
