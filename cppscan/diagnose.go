package cppscan

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
)

// Diagnosis is a syntax error that no C++ compiler accepts.
type Diagnosis struct {
	Span source.Span
	What string
	// Insert is the token that belongs after Span, if that alone mends the code.
	Insert string
	// Meant is the keyword that the word at Span is a misspelling of, or "".
	Meant string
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
	if found := d.misspeltKeyword(from-1, to); found != nil {
		return found
	}
	var places []int
	for i := from; i < to; i++ {
		if what := d.impossibleStatement(i); what != "" && !d.isNearMacro(i) {
			return &Diagnosis{Span: d.file.span(d.tokens[i]), What: what}
		}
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
	if open := slices.IndexFunc(whole.tokens, func(tok token) bool { return tok.start >= d.NameSpan.End }); d.Kind == FunctionDecl &&
		textAt(whole.tokens, open) == "(" {
		if i := closer(whole.tokens, open) + 1; isAnyOf(textAt(whole.tokens, i), "return if else for while case") && !whole.isNearMacro(i) {
			return &Diagnosis{Span: d.File.span(whole.tokens[i]), What: whole.tokens[i].text + " cannot follow the parameters"}
		}
	}
	if errs := d.Errors(); len(errs) > 0 {
		return errs[0].Diagnose(isMacro)
	}
	return nil
}

// HasDirective reports whether a preprocessor line stands inside span.
func HasDirective(span source.Span) bool {
	if !strings.Contains(span.Text(), "#") {
		return false
	}
	for l := (lexer{text: span.File.Text[:span.End], pos: span.Start}); ; {
		if tok := l.next(); tok.kind == tokenEnd || tok.kind == tokenDirective {
			return tok.kind == tokenDirective
		}
	}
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
	if isName(i-1) && !tokens[i].startsLine && !tokens[i].glued && (IsBuiltinType(right) || tokens[i].kind == tokenNumber) &&
		!IsMacroName(left) ||
		isName(i-2) && isName(i-1) && !tokens[i-1].startsLine &&
			(isAnyOf(right, ". ->") || isAnyOf(right, "< ::") && isAnyOf(textAt(tokens, i-3), "( ,")) {
		return true
	}
	switch left {
	case "else", ":", "const":
		return isAnyOf(right, ". ->") && (left != "const" || textAt(tokens, i-2) != ")") || left == "else" && right == "else"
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

// misspeltKeyword finds a name that is nearly a keyword, if the code parses with that in its place.
func (d diagnoser) misspeltKeyword(from, to int) *Diagnosis {
	const usual = "break case const continue default else explicit inline override return static switch unsigned virtual while"
	for i, tries := from, 0; i < to && tries < maxRepairs; i++ {
		tok := d.tokens[i]
		if tok.kind != tokenWord || tok.start == tok.end || tok.text != strings.ToLower(tok.text) || isAnyOf(tok.text, usual) ||
			isAnyOf(tok.text, keywords) || isAnyOf(textAt(d.tokens, i-1), ". -> ::") || d.isNearMacro(i) {
			continue
		}
		if tok.text = nearWord(tok.text, usual); tok.text == "" {
			continue
		}
		if tries++; d.mends(i, i+1, tok) {
			return &Diagnosis{Span: d.file.span(tok), What: d.tokens[i].text + " is no keyword", Meant: tok.text}
		}
	}
	return nil
}

// nearWord returns the one of some words that a name is likely a misspelling of, or "".
func nearWord(name, words string) string {
	near, _ := diag.Nearest(name, strings.FieldsSeq(words))
	return near
}

// impossibleStatement says what is wrong with the statement that starts at tokens[i], or "".
func (d diagnoser) impossibleStatement(i int) string {
	tokens, tok := d.tokens, d.tokens[i]
	if tok.kind != tokenWord || tok.start == tok.end || d.isMacro(tok.text) {
		return ""
	}
	after := i + 1 // the parentheses, if there are any
	if textAt(tokens, after) == "(" {
		after = closer(tokens, after) + 1
	}
	end := i + 1 // a qualified name
	for end < len(tokens) && tokens[end].kind == tokenWord && textAt(tokens, end+1) == "::" {
		end += 2
	}
	switch rest := tokens[i:]; {
	case tok.text == "if" && after > i+1 && isAnyOf(textAt(tokens, after), ". -> , ) else"):
		return "this if has no statement"
	case tok.text == "case":
		stop := slices.IndexFunc(rest, func(tok token) bool { return tok.text == ":" || tok.text == ";" || d.isMacro(tok.text) })
		if stop >= 0 && rest[stop].text == ";" && rest[stop].start < rest[stop].end {
			return "this case has no :"
		}
	case !d.isBody() || !isAnyOf(tokens[i-1].text, "; { } :") || isAnyOf(tok.text, "if for while switch else do") ||
		isAnyOf(tok.text, keywords) && !isAnyOf(tok.text, "public protected private"):
	case after > i+1 && textAt(tokens, after) == "{" && !IsMacroName(tok.text):
		return tok.text + "(…) cannot have a block"
	case end < len(tokens) && tokens[end].kind != tokenPunct && textAt(tokens, end+1) == ":" && !tokens[i+1].startsLine:
		return "a label starts with case, not with " + tok.text
	}
	return ""
}

// isBody reports whether the tokens are those of a function's body, behind the head that parseBody makes up.
func (d diagnoser) isBody() bool {
	return d.tokens[0].text == "void" && d.tokens[0].start == d.tokens[0].end
}

// statementStart returns the index at which the statement that holds tokens[i-1] starts.
func (d diagnoser) statementStart(i int) int {
	for i = max(i-1, 0); i > 0 && !isAnyOf(d.tokens[i-1].text, "; { }"); {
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
	statement := slices.DeleteFunc(slices.Clone(d.tokens[d.statementStart(i):i]),
		func(tok token) bool { return specifierOf(tok.text) != 0 })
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
