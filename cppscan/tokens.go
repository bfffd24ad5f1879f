package cppscan

import (
	"strings"

	"backendlint/internal/source"
)

// TokenBefore returns the word, the :: or ->, or the character before span. It does not step over
// a line comment, but returns its last word.
func TokenBefore(span source.Span) source.Span {
	text := strings.TrimRight(span.File.Text[:span.Start], " \t\r\n")
	if strings.HasSuffix(text, "*/") {
		text = strings.TrimRight(text[:max(0, strings.LastIndex(text, "/*"))], " \t\r\n")
	}
	start := len(text)
	for start > 0 && wordBytes[text[start-1]] {
		start--
	}
	switch {
	case start < len(text):
	case strings.HasSuffix(text, "::") || strings.HasSuffix(text, "->"):
		start -= 2
	default:
		start = max(start-1, 0)
	}
	return span.File.Span(start, len(text))
}

// BracesDependOnPreprocessor reports whether a macro, or a branch of an #if, opens or closes a
// brace without its partner. Damage to the braces may then be ours, and not the file's.
func (f *File) BracesDependOnPreprocessor() bool {
	var depths []int // at each open #if
	depth := 0
	l := lexer{text: f.Source.Text, startsLine: true}
	for tok := l.next(); tok.kind != tokenEnd; tok = l.next() {
		depth += braceDepth(tok)
		if tok.kind != tokenDirective {
			continue
		}
		tokens := tokenize(tok.text, 1)
		switch name := textAt(tokens, 0); {
		case name == "define":
			opened := 0
			for _, inner := range tokens {
				opened += braceDepth(inner)
			}
			if opened != 0 {
				return true
			}
		case strings.HasPrefix(name, "if"):
			depths = append(depths, depth)
		case len(depths) == 0 || !strings.HasPrefix(name, "el") && name != "endif":
		case depths[len(depths)-1] != depth && (name != "endif" || f.conditional.holds(tok.start)):
			return true
		case name == "endif":
			depths = depths[:len(depths)-1]
		}
	}
	return false
}

func braceDepth(tok token) int {
	switch tok.text {
	case "{":
		return 1
	case "}":
		return -1
	}
	return 0
}
