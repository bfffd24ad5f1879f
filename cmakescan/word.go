package cmakescan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Answer is a truth value that may be undecided. Its order makes min "and" and max "or".
type Answer int

// The three answers.
const (
	No Answer = iota
	Maybe
	Yes
)

func (a Answer) String() string { return [...]string{"no", "maybe", "yes"}[a] }

func (a Answer) not() Answer { return Yes - a }

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// unknownText stands for text that the interpreter cannot know. No file that is read holds a NUL.
const unknownText = "\x00"

// Word is an argument or list element after expansion.
type Word struct {
	Text string
	// Span is where the word was written: through variables and calls, the literal itself.
	// It is not valid for a word that the caller of Run supplied.
	Span source.Span
	// Maybe says that the word is there only under a condition that could not be decided.
	Maybe bool

	arg    *Arg
	quoted bool
	list   []Word // the elements, when the word is a quoted reference to a list
}

// Known reports whether all of Text is known.
func (w Word) Known() bool { return known(w.Text) }

func known(text string) bool {
	return !strings.Contains(text, unknownText) && !strings.Contains(text, "$<")
}

// Sure reports whether the word is known and certainly there.
func (w Word) Sure() bool { return !w.Maybe && w.Known() }

// Literal reports whether Span holds exactly Text, so that editing it changes the word.
func (w Word) Literal() bool { return w.Span.Valid() && w.Span.Text() == w.Text }

// Argument returns the whole argument that the word was written in, with its quotes.
func (w Word) Argument() source.Span {
	if w.arg == nil {
		return w.Span
	}
	return w.arg.Span
}

// Has says whether words holds text.
func Has(words []Word, text string) Answer {
	found := No
	for _, word := range words {
		switch {
		case word.Text == text && word.Sure():
			return Yes
		case word.Text == text || !word.Known() || !known(text):
			found = Maybe
		}
	}
	return found
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

func literalWord(arg *Arg) Word {
	return Word{Text: arg.Inner.Text(), Span: arg.Inner, arg: arg, quoted: arg.Quoting != Unquoted}
}

// with returns a word that was computed from w.
func (w Word) with(text string) Word {
	return Word{Text: text, Span: w.Span, Maybe: w.Maybe, arg: w.arg}
}

// appendElements splits w at each semicolon that is not escaped, and drops empty elements.
func (w Word) appendElements(words []Word) []Word {
	if w.list != nil {
		return append(words, w.list...)
	}
	literal, start := w.Literal(), 0
	for end := 0; end <= len(w.Text); end++ {
		if length := strings.IndexByte(w.Text[end:], ';'); length < 0 {
			end = len(w.Text)
		} else if end += length; end > 0 && w.Text[end-1] == '\\' {
			continue
		}
		if element := w.with(w.Text[start:end]); end > start {
			if literal {
				element.Span = w.Span.File.Span(w.Span.Start+start, w.Span.Start+end)
			}
			words = append(words, element)
		}
		start = end + 1
	}
	return words
}

func elements(words []Word) []Word {
	all := make([]Word, 0, len(words))
	for _, word := range words {
		all = word.appendElements(all)
	}
	return all
}

func allSure(words []Word) bool {
	return !slices.ContainsFunc(words, func(w Word) bool { return !w.Sure() })
}

// joined returns a list as one string, which is unknown if an element may be absent.
func joined(words []Word, glue string) string {
	switch {
	case slices.ContainsFunc(words, func(w Word) bool { return w.Maybe }):
		return unknownText
	case len(words) == 1:
		return words[0].Text
	}
	return strings.Join(Texts(words), glue)
}

func doubted(words []Word) []Word {
	words = slices.Clone(words)
	for i := range words {
		words[i].Maybe = true
	}
	return words
}
