package cppscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Diagnosis is a syntax error that no C++ compiler accepts.
type Diagnosis struct {
	Span source.Span
	What string
	// Insert is the token that belongs after Span, if that alone mends the code.
	Insert string
}

// repairWindow is how many tokens from tree-sitter's error the cause is looked for.
const repairWindow = 40

// maxRepairs bounds the parses that one diagnosis may take.
const maxRepairs = 12

// Diagnose tells a true syntax error from a gap in tree-sitter's grammar, by evidence that does not rest on that
// grammar. It returns nil when there is none. isMacro names the words that may stand for any tokens.
func (e SyntaxError) Diagnose(isMacro func(string) bool) *Diagnosis {
	if e.reader == nil {
		return nil
	}
	d := diagnoser{file: e.reader.tree.Decl.File, tokens: e.reader.tokens, isMacro: isMacro}
	if found := d.unpairedBracket(); found != nil {
		return found
	}
	from, to := max(e.mistake.from-repairWindow, 1), min(e.mistake.to+repairWindow, len(d.tokens))
	var places []int
	for i := from; i < to; i++ {
		if isImpossiblePair(d.tokens, i) && !d.isNearMacro(i) {
			return &Diagnosis{Span: d.file.span(d.tokens[i]), What: d.tokens[i].text + " cannot follow " + d.tokens[i-1].text}
		}
		if (d.tokens[i].text == "else" || d.mayEndStatement(i)) && !d.isNearMacro(i) {
			places = append(places, i)
		}
	}
	distance := func(i int) int {
		return min(max(i-e.mistake.from, e.mistake.from-i), max(i-e.mistake.to, e.mistake.to-i))
	}
	slices.SortStableFunc(places, func(a, b int) int { return distance(a) - distance(b) })
	for _, i := range places[:min(len(places), maxRepairs)] {
		if before := d.tokens[i-1]; before.text != ";" && d.mends(i, i, semicolonAt(before.end)) {
			return &Diagnosis{Span: d.file.span(before), What: "a ; is missing after " + before.text, Insert: ";"}
		}
		if d.tokens[i].text == "else" && d.mends(i, i+1) {
			return &Diagnosis{Span: d.file.span(d.tokens[i]), What: "this else follows no if"}
		}
	}
	return nil
}

// Diagnose is SyntaxError.Diagnose for a declaration, bodies aside.
func (d *Decl) Diagnose(isMacro func(string) bool) *Diagnosis {
	if d.Kind == ClassDecl && d.Span.End == d.BodySpan.End {
		next := TokenAfter(d.Span)
		if after := d.File.DeclAt(next); next.Text() == "}" || next.Text() == "" || next.Text() == "namespace" ||
			after != nil && after.Span.Start == next.Start && next.Line() > d.Span.After().Line() && after.NameSpan.Start != next.Start &&
				isWord(next.Text()) && !isMacro(next.Text()) && next.Text() != "const" {
			return &Diagnosis{Span: d.Span.File.Span(d.Span.End-1, d.Span.End), What: "a ; is missing after the class", Insert: ";"}
		}
	}
	if d.Kind == MacroDecl || d.Kind != OtherDecl && !d.Broken() {
		return nil
	}
	head := d.Span
	if d.BodySpan.Valid() {
		head.End = d.BodySpan.Start
	}
	whole := diagnoser{file: d.File, tokens: append(tokensAt(";", head.Start), d.File.tokenList(head)...), isMacro: isMacro}
	if HasDirective(head) || len(whole.tokens) < 2 || whole.isNearMacro(1) {
		return nil
	}
	if found := whole.unpairedBracket(); found != nil {
		return found
	}
	if isImpossiblePair(whole.tokens, 1) {
		return &Diagnosis{Span: d.File.span(whole.tokens[1]), What: "no declaration starts with " + whole.tokens[1].text}
	}
	if errs := d.Errors(); len(errs) > 0 {
		return errs[0].Diagnose(isMacro)
	}
	return nil
}

// HasDirective reports whether a preprocessor line stands inside span.
func HasDirective(span source.Span) bool {
	for l := (lexer{text: span.File.Text[:span.End], pos: span.Start}); strings.Contains(span.Text(), "#"); {
		if tok := l.next(); tok.kind == tokenEnd || tok.kind == tokenDirective {
			return tok.kind == tokenDirective
		}
	}
	return false
}

type diagnoser struct {
	file    *File
	tokens  []token
	isMacro func(string) bool
}

func (d diagnoser) unpairedBracket() *Diagnosis {
	var open []token
	unclosed := func() *Diagnosis {
		last := open[len(open)-1]
		return &Diagnosis{Span: d.file.span(last), What: "this " + last.text + " is never closed"}
	}
	for _, tok := range d.tokens {
		kind := strings.Index(")]}", tok.text)
		switch {
		case tok.kind != tokenPunct:
		case isOneOf(tok.text, "([{"):
			open = append(open, tok)
		case kind < 0:
		case len(open) > 0 && open[len(open)-1].text == "([{"[kind:kind+1]:
			open = open[:len(open)-1]
		case len(open) > 0 && tok.text == "}":
			return unclosed()
		default:
			return &Diagnosis{Span: d.file.span(tok), What: "this " + tok.text + " closes nothing"}
		}
	}
	if len(open) > 0 {
		return unclosed()
	}
	return nil
}

// keywords holds those of C++ that can stand beside a name, and the prefixes of a literal.
const keywords = `and auto bool case catch char class co_await co_return co_yield concept const consteval constexpr constinit decltype
delete do double else enum explicit export extern final float friend goto inline int long mutable namespace new noexcept not operator or
override private protected public register requires restrict __restrict __restrict__ return short signed sizeof static struct template
thread_local throw try typedef typename union unsigned using virtual void volatile xor L u U u8`

func isAnyOf(text, list string) bool { return slices.Contains(strings.Fields(list), text) }

// isImpossiblePair reports whether tokens[i] can never follow the token before it.
func isImpossiblePair(tokens []token, i int) bool {
	left, right := tokens[i-1].text, tokens[i].text
	if textAt(tokens, i-2) == "operator" || textAt(tokens, i-3) == "operator" || left == "." && textAt(tokens, i-2) == "." ||
		right == "." && (i+1 == len(tokens) || tokens[i+1].kind != tokenWord) || tokens[i].start == tokens[i].end && right != ";" {
		return false
	}
	isKeyword := isAnyOf(right, "if else for while do switch case return break continue")
	isName := func(j int) bool {
		return j >= 0 && tokens[j].kind == tokenWord && tokens[j].start < tokens[j].end && !isAnyOf(tokens[j].text, keywords)
	}
	if IsBuiltinType(left) && isAnyOf(right, "< . ->") || left == "const" && right == "=" && !isAnyOf(textAt(tokens, i-2), ") * &") ||
		isAnyOf(left, "+ -") && textAt(tokens, i-2) != left && isAnyOf(right, ", ) ;") ||
		isName(i-2) && isName(i-1) && (isName(i) && !tokens[i].startsLine || right == "&" || right == "*") && !tokens[i-1].startsLine {
		return true
	}
	switch left {
	case ";":
		return isAnyOf(right, ". -> ? : , = | < /")
	case "{":
		return isAnyOf(right, "-> ? : | <")
	case "(":
		return isKeyword || isAnyOf(right, ", . ->")
	case ",":
		return isKeyword || isAnyOf(right, ", ) ; ->")
	case "=", ".", "->", "|", "/", "?", "!", "::":
		return isKeyword || isAnyOf(right, ", ) ; } . ->")
	case "if", "for", "while", "switch":
		return right != "(" && right != "constexpr"
	case "return":
		return isKeyword || isAnyOf(right, ". -> = , ) }")
	case "&", "<", ">", "*":
		return isKeyword
	}
	return false
}

// statementStart returns the index at which the statement that holds tokens[i-1] starts.
func (d diagnoser) statementStart(i int) int {
	for i--; i > 0 && !isAnyOf(d.tokens[i-1].text, "; { }"); {
		i--
	}
	return i
}

// isNearMacro reports whether a macro stands in the statement before tokens[i], or is that token.
func (d diagnoser) isNearMacro(i int) bool {
	return slices.ContainsFunc(d.tokens[d.statementStart(i):i+1], func(tok token) bool {
		return tok.kind == tokenWord && d.isMacro(tok.text)
	})
}

// mayEndStatement reports whether a ; may be missing before tokens[i]. A type alone on its line is no statement.
func (d diagnoser) mayEndStatement(i int) bool {
	last, next := d.tokens[i-1], d.tokens[i]
	if last.start == last.end || !next.startsLine && next.text != "}" && next.start != next.end ||
		last.kind == tokenPunct && !isAnyOf(last.text, ") ] } + -") {
		return false
	}
	statement := slices.DeleteFunc(slices.Clone(d.tokens[d.statementStart(i):i]), func(tok token) bool { return specifierOf(tok.text) != 0 })
	_, isType := spell(statement).Split()
	return !isType && len(statement) > 0 || isAnyOf(last.text, "break continue return")
}

// mends reports whether the tokens parse with others in the place of those from one index to another.
func (d diagnoser) mends(from, to int, others ...token) bool {
	_, mistakes := new(scratch).parse(slices.Concat(d.tokens[:from], others, d.tokens[to:]))
	return len(mistakes) == 0
}

// isOneOf reports whether a token is one of some characters.
func isOneOf(token, characters string) bool {
	return len(token) == 1 && strings.Contains(characters, token)
}
