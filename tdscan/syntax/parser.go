package syntax

import (
	"fmt"
	"strings"

	"backendlint/internal/source"
)

const (
	// MaxNesting bounds the depth of values, types and blocks.
	MaxNesting = 500
	// MaxErrors is the number of errors after which the rest of a file is skipped.
	MaxErrors = 50
)

// Parse reads file, but for the gaps, which are in order. It goes on after an error.
func Parse(file *source.File, gaps []Gap) *Tree {
	p := parser{lexer: newLexer(file.Text, gaps), tree: &Tree{text: file}}
	p.push(node{}) // index 0 stands for none
	p.advance()
	var all children
	var flags Flag
	for p.statements(&all); p.tok != tokEOF; p.statements(&all) {
		if len(p.tree.Errors) == 0 { // after an error, it may close what we skipped
			p.report(p.here(), "this `}` closes nothing", "Unexpected token at top level")
		}
		flags = Broken
		p.advance()
	}
	p.tree.root = p.flag(p.node(Block, 0, all), flags)
	return p.tree
}

// After an error the parser is stuck: every token reads as the end of the file, so that all
// that is open returns, up to the statement or item, which skips ahead.
type parser struct {
	lexer
	tree  *Tree
	depth int

	stuck     bool
	tooDeep   bool
	afterBad  bool // the last statement had an error
	openUntil int  // the start of the statement at which a block was last found open

	inMulticlass, inLoop bool
}

type children struct{ first, last int32 }

func (p *parser) add(to *children, child int32) {
	if p.stuck {
		return
	}
	if to.first == 0 {
		to.first = child
	} else {
		p.tree.at(to.last).next = child
	}
	to.last = child
}

func (p *parser) push(n node) int32 {
	t := p.tree
	if t.size%chunkSize == 0 {
		t.chunks = append(t.chunks, new([chunkSize]node))
	}
	*t.at(t.size) = n
	t.size++
	return t.size - 1
}

func offset(i int) uint32 { return uint32(i) } //nolint:gosec // at most source.MaxFileSize

// node ends at the last token read.
func (p *parser) node(kind Kind, start int, of children) int32 {
	return p.push(node{start: uint32(kind)<<offsetBits | offset(min(start, p.prevEnd)), end: offset(p.prevEnd), first: of.first})
}

func (p *parser) nodeOf(kind Kind, start int, parts ...int32) int32 {
	var all children
	for _, part := range parts {
		p.add(&all, part)
	}
	return p.node(kind, start, all)
}

func (p *parser) empty() int32 { return p.node(Empty, p.prevEnd, children{}) }

func (p *parser) leaf(kind Kind) int32 {
	start := p.start
	p.next()
	return p.node(kind, start, children{})
}

func (p *parser) flag(n int32, flags Flag) int32 {
	p.tree.at(n).end |= uint32(flags) << offsetBits
	return n
}

func (p *parser) next() {
	if !p.stuck {
		p.advance()
	}
}

func (p *parser) peek() token {
	ahead := p.lexer
	ahead.advance()
	return ahead.tok
}

func (p *parser) accept(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.advance()
	return true
}

func (p *parser) isWord(word string) bool { return p.tok == tokIdent && p.word() == word }

func (p *parser) expect(tok token, tblgen string) {
	if !p.accept(tok) {
		p.fail("`"+string(rune(tok))+"`", tblgen)
	}
}

func (p *parser) ident(what, tblgen string) int32 {
	if p.tok != tokIdent {
		p.fail(what, tblgen)
	}
	return p.leaf(Ident)
}

// here is the current token, cut to one line, or the end of the last if the file has ended.
func (p *parser) here() source.Span {
	if p.start == len(p.text) {
		return p.lastByte()
	}
	return p.tree.text.Span(p.start, min(p.end, lineEnd(p.text, p.start)))
}

func (p *parser) lastByte() source.Span { return p.tree.text.Span(max(p.prevEnd-1, 0), p.prevEnd) }

func (l *lexer) startsLine() bool { return strings.Contains(l.text[l.prevEnd:l.start], "\n") }

func (p *parser) report(at source.Span, message, tblgen string) {
	p.record(Error{Span: at, Message: message, Tblgen: tblgen})
}

// record keeps one error a line: a second is seldom a mistake of its own.
func (p *parser) record(err Error) {
	if count := len(p.tree.Errors); count < MaxErrors && (count == 0 || p.tree.Errors[count-1].Span.Line() != err.Span.Line()) {
		p.tree.Errors = append(p.tree.Errors, err)
	}
}

func (p *parser) fail(expected, tblgen string) {
	if p.stuck {
		return
	}
	err := Error{Span: p.here(), Tblgen: tblgen}
	switch {
	case p.tok == tokError:
		err.Message, err.Tblgen = p.message, p.tblgen
	case p.tok == tokInclude && p.peek() == tokString:
		err.Message, err.Cause = "an include in the middle of a statement could not be followed", Unsupported
	case p.tok == tokEOF:
		err.Message = "expected " + expected + ", but the file ends"
	default:
		err.Message = fmt.Sprintf("expected %s, found `%.40s`", expected, err.Span.Text())
	}
	p.stop(err)
}

func (p *parser) stop(err Error) {
	if !p.stuck {
		p.record(err)
		p.stuck, p.tok = true, tokEOF
	}
}

// enter counts a level of nesting. The caller undoes it.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.tooDeep = true
		p.stop(Error{Span: p.here(), Cause: TooDeep, Message: fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxNesting)})
	}
}

// semicolon reads on if it is plainly the only thing missing.
func (p *parser) semicolon(tblgen string) {
	switch {
	case p.accept(';') || p.stuck:
	case p.tok == '}' && p.peek() != ';' || p.tok == tokEOF ||
		p.startsLine() && (p.startsStatement() || p.tok == tokType || p.tok == tokField):
		p.record(Error{Span: p.lastByte(), Message: "a `;` is missing here", Tblgen: tblgen, Insert: ";"})
	default:
		p.fail("`;`", tblgen)
	}
}

// skip passes the rest of the statement or item that began at from, and returns it as Bad.
// Braces may be what is wrong, so it goes by the indentation too.
func (p *parser) skip(from lexer, inBody bool) int32 {
	failedAt, indent := p.start, indentation(p.text, from.start)
	p.lexer, p.stuck = from, false
	giveUp := len(p.tree.Errors) >= MaxErrors || p.tooDeep
	governs := !inBody && (p.tok == tokLet || p.tok == tokForeach || p.isWord("if"))
	depth, last := 0, tokEOF
	for ; p.tok != tokEOF; p.advance() {
		if p.start >= failedAt && p.start > from.start && !giveUp {
			if p.tok == '}' && depth == 0 && (last == ';' || p.startsLine() || p.endsLine()) {
				break
			}
			startsItem := inBody && last == ';' && (p.tok == tokType || p.tok == tokField || p.tok == tokIdent)
			if (startsItem || p.startsStatement()) && p.startsLine() && indentation(p.text, p.start) <= indent {
				break
			}
		}
		switch last = p.tok; last {
		case '{':
			depth++
		case '}':
			depth = max(depth-1, 0)
		}
	}
	bad := p.node(Bad, from.start, children{})
	if depth > 0 || governs && last != ';' && last != '}' {
		p.flag(bad, Broken)
	}
	return bad
}

func (p *parser) endsLine() bool {
	ahead := p.lexer
	ahead.advance()
	return ahead.tok == tokEOF || ahead.startsLine()
}

// indentation counts the blanks that open the line holding offset i.
func indentation(text string, i int) int {
	line := text[strings.LastIndexByte(text[:i], '\n')+1 : i]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
