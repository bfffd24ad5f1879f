package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"backendlint/internal/source"
)

// token is a kind of token. Punctuation of one byte is that byte.
type token uint8

const (
	tokEOF token = iota + 128
	tokError
	tokIdent
	tokInt
	tokString
	tokCode
	tokVarName
	tokBang
	tokEllipsis
	tokType // bit, bits, int, string, code, list, dag
	tokField
	tokIn
	tokLet
	tokClass
	tokMulticlass
	tokDef
	tokDefm
	tokForeach
	tokInclude
)

// keyword knows only the words that every LLVM reserves. Later ones, such as `defvar` and `if`,
// are names in older backends, so the parser tells them by their place.
func keyword(word string) token {
	switch word {
	case "bit", "bits", "int", "string", "code", "list", "dag":
		return tokType
	case "field":
		return tokField
	case "in":
		return tokIn
	case "let":
		return tokLet
	case "class":
		return tokClass
	case "multiclass":
		return tokMulticlass
	case "def":
		return tokDef
	case "defm":
		return tokDefm
	case "foreach":
		return tokForeach
	case "include":
		return tokInclude
	}
	return tokIdent
}

var isWordByte = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isBinary(c byte) bool { return c == '0' || c == '1' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

// Gap is a range of bytes that the preprocessor hides. It starts at a directive's '#'.
type Gap struct{ Start, End int }

type lexer struct {
	text string
	gaps []Gap // those still ahead

	tok        token
	start, end int
	prevEnd    int
	// For a tokError: our message and llvm-tblgen's.
	message, tblgen string
}

func newLexer(text string, gaps []Gap) lexer {
	start := len(text) - len(strings.TrimPrefix(text, source.BOM))
	return lexer{text: text, gaps: gaps, end: start}
}

func (l *lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *lexer) word() string { return l.text[l.start:l.end] }

func (l *lexer) set(tok token, start, end int) { l.tok, l.start, l.end = tok, start, end }

func (l *lexer) reject(start, end int, message, tblgen string) {
	l.set(tokError, start, end)
	l.message, l.tblgen = message, tblgen
}

func (l *lexer) advance() {
	l.prevEnd = l.end
	text := l.text
	for i := l.end; i < len(text); {
		switch c := text[i]; c {
		case ' ', '\t', '\n', '\r':
			i++
			continue
		case '/':
			end, closed := commentEnd(text, i)
			if !closed {
				l.reject(i, end, "this comment has no closing `*/`", "unterminated comment")
				return
			}
			if end > i {
				i = end
				continue
			}
		case '#':
			for len(l.gaps) > 0 && l.gaps[0].Start < i {
				l.gaps = l.gaps[1:]
			}
			if len(l.gaps) > 0 && l.gaps[0].Start == i {
				i = l.gaps[0].End
				continue
			}
		}
		l.scan(i)
		return
	}
	l.set(tokEOF, len(text), len(text))
}

func (l *lexer) scan(i int) {
	switch c := l.text[i]; c {
	case ':', ';', ',', '<', '>', ']', '{', '}', '(', ')', '=', '?', '#':
		l.set(token(c), i, i+1)
	case '.':
		if strings.HasPrefix(l.text[i:], "...") {
			l.set(tokEllipsis, i, i+3)
		} else {
			l.set('.', i, i+1)
		}
	case '[':
		l.bracket(i)
	case '"':
		l.quoted(i)
	case '$':
		l.prefixed(tokVarName, i, "`$` must be followed by a name", "invalid variable name")
	case '!':
		l.prefixed(tokBang, i, "`!` must be followed by the name of an operator", `invalid "!operator"`)
	case '-', '+', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		l.number(i)
	default:
		if isWordByte[c] {
			l.set(tokIdent, i, wordEnd(l.text, i))
			if c >= 'b' {
				l.tok = keyword(l.word())
			}
			return
		}
		char, size := utf8.DecodeRuneInString(l.text[i:])
		l.reject(i, i+size, fmt.Sprintf("the character %+q cannot stand outside a string or a comment", char), "unexpected character")
	}
}

func wordEnd(text string, i int) int {
	for i < len(text) && isWordByte[text[i]] {
		i++
	}
	return i
}

func lineEnd(text string, i int) int {
	if length := strings.IndexByte(text[i:], '\n'); length >= 0 {
		return i + length
	}
	return len(text)
}

// commentEnd returns i if no comment starts there. Block comments nest.
func commentEnd(text string, i int) (end int, closed bool) {
	if strings.HasPrefix(text[i:], "//") {
		return lineEnd(text, i), true
	}
	if !strings.HasPrefix(text[i:], "/*") {
		return i, true
	}
	for depth := 0; i+1 < len(text); {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+2
		case "*/":
			if depth, i = depth-1, i+2; depth == 0 {
				return i, true
			}
		default:
			i++
		}
	}
	return len(text), false
}

func (l *lexer) prefixed(tok token, i int, message, tblgen string) {
	if c := l.at(i + 1); !isWordByte[c] || isDigit(c) {
		l.reject(i, i+1, message, tblgen)
		return
	}
	l.set(tok, i, wordEnd(l.text, i+1))
}

func (l *lexer) bracket(i int) {
	if l.at(i+1) != '{' {
		l.set('[', i, i+1)
	} else if length := strings.Index(l.text[i+2:], "}]"); length >= 0 {
		l.set(tokCode, i, i+length+4)
	} else {
		l.reject(i, len(l.text), "this code block has no closing `}]`", "unterminated code block")
	}
}

func (l *lexer) quoted(start int) {
	badEscape := false
	for i := start + 1; ; i++ {
		switch l.at(i) {
		case '"':
			l.set(tokString, start, i+1)
			if badEscape {
				l.reject(start, i+1, `this string has an escape other than \\, \", \', \t and \n`, "invalid escape in string literal")
			}
			return
		case '\\':
			if strings.IndexByte(`\"'tn`, l.at(i+1)) >= 0 {
				i++
			} else {
				badEscape = true
			}
		case '\n', '\r', 0:
			l.reject(start, i, "this string has no closing quote", "end of line in string literal")
			return
		}
	}
}

// number also reads names that start with digits, such as 8bit.
func (l *lexer) number(start int) {
	run := func(i int, accept func(byte) bool) int {
		for accept(l.at(i)) {
			i++
		}
		return i
	}
	end := run(start+1, isDigit)
	next := l.at(end)
	switch first := l.text[start]; {
	case !isDigit(first):
		if end == start+1 {
			l.set(token(first), start, end)
			return
		}
	case next == 'x' && isHex(l.at(end+1)):
		if l.text[start:end] == "0" {
			end = run(end+1, isHex)
		}
	case next == 'b' && isBinary(l.at(end+1)):
		if l.text[start:end] == "0" {
			end = run(end+1, isBinary)
		}
	case isWordByte[next]:
		l.set(tokIdent, start, wordEnd(l.text, end))
		return
	}
	l.set(tokInt, start, end)
	const alwaysFits = 18
	if end-start > alwaysFits {
		if _, err := parseInt(l.word()); err != nil {
			l.reject(start, end, "this number does not fit in 64 bits", "number out of range")
		}
	}
}
