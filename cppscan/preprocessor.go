package cppscan

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Include is one #include line.
type Include struct {
	Path   string
	Span   source.Span // the path with its quotes or angle brackets
	Angled bool
	Nested bool // inside a namespace, a class or any other brackets
	// Namespace is that of a Decl in its place.
	Namespace string
	// Defined holds the macros that this file defined since its previous #include and that still
	// stand: the GET_ guards of a generated file.
	Defined []*Macro
}

// preprocessor yields the tokens that could be compiled and records the directives.
// It reads every branch of an undecided #if, as long as each is whole statements or declarations.
type preprocessor struct {
	lexer lexer
	file  *File

	open         []conditional
	sinceInclude []*Macro
	depth        int      // of all brackets
	tok          token    // the current one
	last         struct { // the one before it
		end  int
		text string
	}
	line []token // of the directive under way
}

type conditional struct {
	start     int
	depth     int
	lastEnd   int    // where the code before the #if ended
	decided   bool   // a branch has been taken for certain
	undecided bool   // a branch may or may not be taken
	guard     string // the macro of an #ifndef that may be an include guard
}

func (p *preprocessor) advance() {
	tok := &p.tok
	p.last.end, p.last.text = tok.end, tok.text
	for {
		p.lexer.nextInto(tok)
		switch tok.kind {
		case tokenComment:
			if tok.end == len(p.lexer.text) && tok.text[1] == '*' && !strings.HasSuffix(tok.text[2:], "*/") {
				p.file.damage(token{start: tok.start, end: tok.start + 2}, "this comment is never closed")
			}
			p.file.prose.add(tok.start, tok.end)
			continue
		case tokenDirective:
			p.directive(*tok)
			continue
		case tokenString:
			p.file.prose.add(tok.start, tok.end)
		case tokenPunct:
			switch tok.text[0] {
			case '(', '{', '[':
				if p.depth++; p.depth > MaxNesting {
					p.giveUp(*tok, "brackets")
				}
			case ')', '}', ']':
				p.depth--
			}
		case tokenEnd:
			for len(p.open) > 0 {
				p.file.damage(token{start: p.open[0].start, end: p.open[0].start + 1}, "this #if has no #endif")
				p.endif(*tok)
			}
		}
		return
	}
}

func (p *preprocessor) giveUp(at token, what string) {
	p.file.Damage = &Damage{Span: p.file.span(at), What: fmt.Sprintf("%s nest deeper than the limit of %d", what, MaxNesting), PastLimit: true}
	p.lexer.pos = len(p.lexer.text)
}

func (p *preprocessor) directive(line token) {
	p.line = appendTokens(p.line[:0], p.lexer.text[:line.end], line.start+1)
	tokens := p.line
	name, args := textAt(tokens, 0), tokens[min(1, len(tokens)):]
	if name != "include" {
		p.note(line)
	}
	switch name {
	case "include":
		p.include(line, args)
	case "define":
		p.define(line, args)
	case "undef":
		p.file.Undefined = append(p.file.Undefined, textAt(args, 0))
		if macro := p.file.Macro(textAt(args, 0), line.start); macro != nil {
			macro.until = line.start
		}
		p.sinceInclude = slices.DeleteFunc(p.sinceInclude, func(m *Macro) bool { return m.Name == textAt(args, 0) })
	case "if", "ifdef", "ifndef":
		opened := conditional{start: line.start, depth: p.depth, lastEnd: p.last.end}
		if name == "ifndef" {
			opened.guard = textAt(args, 0)
		}
		if p.open = append(p.open, opened); len(p.open) > MaxNesting {
			p.giveUp(line, "conditionals")
			return
		}
		p.branch(line, name, args)
	case "elif", "elifdef", "elifndef", "else":
		if len(p.open) > 0 {
			p.branch(line, name, args)
		}
	case "endif":
		if len(p.open) > 0 {
			p.endif(line)
		} else {
			p.file.damage(line, "this #endif has no #if")
		}
	}
}

// note records the prose of a stretch that advance does not stop in.
func (p *preprocessor) note(stretch token) {
	for l := (lexer{text: p.lexer.text[:stretch.end], pos: stretch.start}); ; {
		switch tok := l.next(); tok.kind {
		case tokenEnd:
			return
		case tokenComment, tokenString:
			p.file.prose.add(tok.start, tok.end)
		case tokenDirective:
			l.pos = tok.start + 1
		}
	}
}

func (p *preprocessor) include(line token, args []token) {
	p.file.prose.add(line.start, line.end)
	include := Include{Angled: textAt(args, 0) == "<", Nested: p.depth > 0, Defined: p.sinceInclude}
	p.sinceInclude = nil
	if !include.Angled && !strings.HasPrefix(textAt(args, 0), `"`) {
		return // a macro names the file
	}
	include.Span = p.file.Source.Span(args[0].start, args[len(args)-1].end)
	if !include.Angled {
		include.Span = p.file.span(args[0])
	}
	include.Path = strings.Trim(include.Span.Text(), `"<>`)
	p.file.Includes = append(p.file.Includes, include)
}

func (p *preprocessor) define(line token, args []token) {
	if len(args) == 0 {
		return
	}
	macro := newMacro(p.file, line, slices.Clone(args))
	if p.file.macros == nil {
		p.file.macros = map[string][]*Macro{}
	}
	p.file.Macros, p.file.macros[macro.Name] = append(p.file.Macros, macro), append(p.file.macros[macro.Name], macro)
	if n := len(p.open); n > 0 && p.open[n-1].guard == macro.Name && p.open[n-1].lastEnd == p.last.end {
		p.open[n-1].decided, p.open[n-1].undecided, macro.IsDefault = true, false, true
		return
	}
	p.sinceInclude = append(p.sinceInclude, macro)
}

func (p *preprocessor) branch(line token, name string, args []token) {
	c := &p.open[len(p.open)-1]
	truth, isKnown := p.file.truths[line.start]
	if constant := textAt(args, 0); name == "else" {
		truth, isKnown = true, true
	} else if (name == "if" || name == "elif") && len(args) == 1 && isAnyOf(constant, "0 1 false true") {
		truth, isKnown = isAnyOf(constant, "1 true"), true
	}
	if !isKnown && !c.decided {
		p.file.Conditions = append(p.file.Conditions, Condition{p.file.span(line), p.file})
	}
	switch {
	case c.decided || isKnown && !truth:
		p.skipBranch(line, false)
	case c.undecided && !p.wasWhole(c):
		p.skipBranch(line, true)
	case isKnown:
		c.decided = true
	default:
		c.undecided = true
	}
}

// wasWhole reports whether what was read of c can be followed by another of its branches.
func (p *preprocessor) wasWhole(c *conditional) bool {
	return p.last.end == c.lastEnd || p.depth == c.depth && slices.Contains([]string{";", "}", ",", ":"}, p.last.text)
}

func (p *preprocessor) endif(line token) {
	c := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	if c.undecided {
		// The ranges of inner conditionals were added first, and this one covers them.
		inner := p.file.conditional
		for len(inner) > 0 && int(inner[len(inner)-1].start) >= c.start {
			inner = inner[:len(inner)-1]
		}
		inner.add(c.start, line.end)
		p.file.conditional = inner
	}
}

// skipBranch moves to the directive that ends the branch which line opens.
func (p *preprocessor) skipBranch(line token, mayBeCompiled bool) {
	tok := p.lexer.next()
	for depth := 0; tok.kind != tokenEnd; tok = p.lexer.next() {
		if tok.kind != tokenDirective {
			continue
		}
		name := strings.TrimLeft(tok.text, "# \t")
		if depth == 0 && (strings.HasPrefix(name, "el") || strings.HasPrefix(name, "endif")) {
			break
		}
		if strings.HasPrefix(name, "if") {
			depth++
		} else if strings.HasPrefix(name, "endif") {
			depth--
		}
	}
	p.lexer.pos, p.lexer.startsLine = tok.start, true
	p.file.dead.add(line.end, tok.start)
	if mayBeCompiled {
		p.file.dropped.add(line.end, tok.start)
		p.note(token{start: line.end, end: tok.start})
	}
}

// endsStretch marks the bytes at which skipStretch must leave the work to the lexer.
var endsStretch = func() (set [256]bool) {
	for _, c := range []byte("{}()[]\"'/#") {
		set[c] = true
	}
	return set
}()

// skipStretch moves, in a body, to the last token before the next bracket, literal, comment or directive.
// That token is read as usual, since it may be a literal's prefix, and a directive asks what came last.
func (p *preprocessor) skipStretch() {
	text, pos := p.lexer.text, p.lexer.pos
	for pos < len(text) && !endsStretch[text[pos]] {
		pos++
	}
	for pos > p.lexer.pos && text[pos-1] <= ' ' {
		pos--
	}
	for pos > p.lexer.pos && text[pos-1] > ' ' {
		pos--
	}
	p.lexer.pos = pos
}
