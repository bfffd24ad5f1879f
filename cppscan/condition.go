package cppscan

import (
	"fmt"
	"maps"
	"strings"

	"backendlint/internal/source"
)

// Condition is an #if, an #ifdef or an #elif that was not decided when its file was read.
type Condition struct {
	Span source.Span // the whole directive
	file *File
}

// Expression returns the condition with its macros replaced. It is nil if it names one that macros does not give.
func (c Condition) Expression(macros Macros) *Node {
	tokens := tokenize(c.file.Source.Text[:c.Span.End], c.Span.Start+1)
	directive, args := tokens[0].text, tokens[1:]
	if len(args) == 0 {
		return nil
	}
	number := func(text string, at token) token {
		return token{kind: tokenNumber, text: text, start: at.start, end: at.end, expanded: true}
	}
	if strings.HasSuffix(directive, "def") {
		if macros(args[0].text) == nil {
			return nil
		}
		args = []token{number(map[bool]string{true: "0", false: "1"}[strings.HasSuffix(directive, "ndef")], args[0])}
	}
	var plain []token
	for i := 0; i < len(args); i++ {
		switch {
		case args[i].text != "defined":
			plain = append(plain, args[i])
		case macros(textAt(args, i+1)) != nil:
			plain, i = append(plain, number("1", args[i])), i+1
		case macros(textAt(args, i+2)) != nil:
			plain, i = append(plain, number("1", args[i])), i+3
		default:
			return nil
		}
	}
	e := expander{file: &File{Source: c.file.Source}, included: macros, inAnyCase: true}
	plain = e.expand(plain)
	for _, tok := range plain {
		if tok.kind == tokenWord && tok.text != "true" && tok.text != "false" || e.overflowed {
			return nil
		}
	}
	return parseExpression(&Decl{File: c.file}, c.Span, plain)
}

// Deciding reads the file again, with more of its Conditions decided. truths holds each under the start of its Span.
// The result has the same Source, so a caller that uses it must not go from a span to its file by Scan.
func (f *File) Deciding(truths map[int]bool) *File {
	all := maps.Clone(truths)
	maps.Copy(all, f.truths)
	return f.decided.Value(fmt.Sprint(all), func() *File { return read(f.Source, all) })
}
