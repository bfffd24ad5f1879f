package cppscan

import (
	"math"
	"slices"
	"sort"
	"strings"

	"backendlint/internal/source"
)

// Macro is one #define.
type Macro struct {
	Name      string
	NameSpan  source.Span
	Span      source.Span // the whole directive
	TakesArgs bool
	Params    []string // a final ... is "__VA_ARGS__"
	// IsDefault says that it stands right under its own #ifndef, as an include guard does.
	IsDefault bool

	file  *File
	body  []token
	until int // where an #undef ends it
}

func newMacro(file *File, line token, tokens []token) *Macro {
	macro := &Macro{Name: tokens[0].text, NameSpan: file.span(tokens[0]), Span: file.span(line), file: file, body: tokens[1:],
		until: math.MaxInt}
	if textAt(tokens, 1) != "(" || tokens[1].start != tokens[0].end {
		return macro
	}
	end := closer(tokens, 1)
	macro.TakesArgs, macro.body = true, tokens[end+1:]
	for _, tok := range tokens[1:end] {
		if tok.kind == tokenWord {
			macro.Params = append(macro.Params, tok.text)
		}
	}
	if textAt(tokens, end-1) == "." {
		macro.Params = append(macro.Params, "__VA_ARGS__")
	}
	return macro
}

// Words returns the identifiers in the macro's body.
func (m *Macro) Words() []string {
	var words []string
	for _, tok := range m.body {
		if tok.kind == tokenWord {
			words = append(words, tok.text)
		}
	}
	return words
}

// Pastes reports whether the macro makes new identifiers with ##.
func (m *Macro) Pastes() bool { return strings.Contains(m.Span.Text(), "##") }

// MayPaste reports whether the macro's ## can make a name: some chain of them has no fixed word that the name lacks.
func (m *Macro) MayPaste(name string) bool {
	fits := func(tok token) bool { return slices.Contains(m.Params, tok.text) || strings.Contains(name, tok.text) }
	for i := 1; i+2 < len(m.body); i++ {
		if !isPaste(m.body, i) {
			continue
		}
		chainFits := fits(m.body[i-1])
		for ; isPaste(m.body, i) && i+2 < len(m.body); i += 3 {
			chainFits = chainFits && fits(m.body[i+2])
		}
		if chainFits {
			return true
		}
	}
	return false
}

// MacroArgs returns the arguments that follow a macro's name, split as the preprocessor splits them.
func (f *File) MacroArgs(name source.Span) []source.Span {
	var args []source.Span
	depth, arg := 0, name.After()
	for tok := range f.tokens(f.Source.Span(name.End, len(f.Source.Text))) {
		switch {
		case depth == 0 && tok.text != "(":
			return nil
		case depth == 0 || depth == 1 && (tok.text == "," || tok.text == ")"):
			if depth == 1 {
				args = append(args, arg)
			}
			if tok.text == ")" {
				return args
			}
			depth, arg = 1, f.span(tok).After()
			continue
		case tok.text == "(":
			depth++
		case tok.text == ")":
			depth--
		}
		if arg.Start == arg.End {
			arg.Start = tok.start
		}
		arg.End = tok.end
	}
	return nil
}

// MacroAt returns the #define that holds span, or nil.
func (f *File) MacroAt(span source.Span) *Macro {
	i := sort.Search(len(f.Macros), func(i int) bool { return f.Macros[i].Span.End > span.Start })
	if i < len(f.Macros) && f.Macros[i].Span.Contains(span) {
		return f.Macros[i]
	}
	return nil
}

// Macro returns the file's definition of name as it stands at offset, or nil.
func (f *File) Macro(name string, offset int) *Macro {
	for _, macro := range slices.Backward(f.macros[name]) {
		if macro.Span.Start < offset && offset <= macro.until {
			return macro
		}
	}
	return nil
}

// HoldsAt reports whether the definition is sure to be the one in force at a place in its file: it is under no undecided
// #if, unless it is the only one and the use is under such an #if too.
func (m *Macro) HoldsAt(use source.Span) bool {
	return !m.file.IsConditional(m.Span) || len(m.file.macros[m.Name]) == 1 && m.file.IsConditional(use)
}

// ValueAt parses the body of a macro without parameters as an expression, as if it stood at a name.
func (m *Macro) ValueAt(name *Node) *Node {
	e := expander{file: m.file}
	return parseExpression(name.Tree.Decl, name.Span, e.replace(m, nil, name.Span.Start, name.Span.End))
}

// IsMacroName reports whether word is spelt as macros are. So are a few types, such as MVT.
func IsMacroName(word string) bool {
	for i := range len(word) {
		if c := word[i]; c != '_' && !isDigit(c) && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return len(word) > 1 && isWord(word)
}

// IsUnbalanced reports whether the macro opens or closes a bracket without its partner.
func (m *Macro) IsUnbalanced() bool {
	return diagnoser{file: m.file, tokens: m.body}.unpairedBracket() != nil
}
