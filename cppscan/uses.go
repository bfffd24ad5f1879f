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
	return func(yield func(source.Span) bool) { f.eachUse(word, 0, len(f.Source.Text), yield) }
}

// MentionsIn is Mentions for a part of the file.
func (f *File) MentionsIn(span source.Span, word string) bool {
	found := false
	f.eachUse(word, span.Start, span.End, func(source.Span) bool { found = true; return false })
	return found
}

func (f *File) eachUse(word string, from, to int, yield func(source.Span) bool) {
	whole := func(span source.Span) bool { return span.End-span.Start != len(word) || yield(span) }
	for left := f.words.chunksOf(word); left != 0; left &= left - 1 {
		chunk := bits.TrailingZeros64(left)
		start, end := max(from, chunk<<f.words.chunkBits), min(to, (chunk+1)<<f.words.chunkBits+len(word)-1)
		if start < end && !f.eachStarting(word, start, end, whole) {
			return
		}
	}
}

// WordsStarting is Uses for every identifier that starts with prefix. It reads the whole text.
func (f *File) WordsStarting(prefix string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) { f.eachStarting(prefix, 0, len(f.Source.Text), yield) }
}

// eachStarting returns false if yield did.
func (f *File) eachStarting(prefix string, from, to int, yield func(source.Span) bool) bool {
	text := f.Source.Text
	for end := from; prefix != "" && end < to; {
		i := strings.Index(text[end:to], prefix)
		if i < 0 {
			break
		}
		start := end + i
		for end = start + len(prefix); end < len(text) && wordBytes[text[end]]; {
			end++
		}
		if start > 0 && wordBytes[text[start-1]] && text[:start] != source.BOM {
			continue
		}
		if word := f.Source.Span(start, end); f.IsCode(word) && !yield(word) {
			return false
		}
	}
	return true
}

// IsCode reports whether span starts outside comments, literals and `#if 0`.
func (f *File) IsCode(span source.Span) bool {
	return !f.prose.holds(span.Start) && (!f.dead.holds(span.Start) || f.dropped.holds(span.Start))
}

// Mentions reports whether Uses yields anything.
func (f *File) Mentions(word string) bool {
	return f.MentionsIn(f.Source.Span(0, len(f.Source.Text)), word)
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

// tokenList is tokens as a slice, made at its likely size.
func (f *File) tokenList(span source.Span) []token {
	return slices.AppendSeq(make([]token, 0, (span.End-span.Start)/6+4), f.tokens(span))
}

func isWord(text string) bool { return text != "" && wordBytes[text[0]] && !isDigit(text[0]) }

// Unread returns a place where word may be declared without a Decl that says so: in a branch that was not read, after
// `class` inside another declaration, or, if inBroken, in a declaration that does not parse. It is invalid if there is none.
func (f *File) Unread(word string, inBroken bool) source.Span {
	for use := range f.Uses(word) {
		decl := f.DeclAt(use)
		if f.dropped.holds(use.Start) || isAnyOf(TokenBefore(use).Text(), "class struct") && decl != nil && decl.NameSpan != use &&
			!decl.Is(Template) || inBroken && decl != nil && !decl.BodySpan.Contains(use) && (decl.Kind == OtherDecl || decl.Broken()) {
			return use
		}
	}
	return source.Span{}
}

// WholeWords yields the offset of each occurrence of word in text that is no part of a longer one.
func WholeWords(text, word string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(word)
			if (start == 0 || !wordBytes[text[start-1]]) && (from == len(text) || !wordBytes[text[from]]) && !yield(start) {
				return
			}
		}
	}
}
