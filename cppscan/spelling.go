package cppscan

import "strings"

// Spelling is a name or a type as written, without comments and with a space only between words:
// "const llvm::SmallVectorImpl<char>&".
type Spelling string

func spell(tokens []token) Spelling {
	if len(tokens) == 1 {
		return Spelling(tokens[0].text)
	}
	size := 0
	for _, tok := range tokens {
		size += len(tok.text) + 1
	}
	var out strings.Builder
	out.Grow(size)
	for i, tok := range tokens {
		if i > 0 && tok.kind != tokenPunct && tokens[i-1].kind != tokenPunct {
			out.WriteByte(' ')
		}
		out.WriteString(tok.text)
	}
	return Spelling(out.String())
}

// Spell normalizes a piece of C++.
func Spell(text string) Spelling { return spell(tokenize(text, 0)) }

// Tokens splits the spelling into words and punctuation.
func (s Spelling) Tokens() []string {
	var texts []string
	for l := (lexer{text: string(s)}); l.pos < len(s); {
		if tok := l.next(); tok.kind != tokenEnd && tok.kind != tokenComment {
			texts = append(texts, tok.text)
		}
	}
	return texts
}

// Base returns the last identifier outside template arguments: SmallVectorImpl in the example.
func (s Spelling) Base() string {
	start := len(s)
	for start > 0 && wordBytes[s[start-1]] {
		start--
	}
	if start < len(s) && !isDigit(s[start]) && (start == 0 || s[start-1] == ':' && !strings.Contains(string(s[:start]), "<")) {
		return string(s[start:])
	}
	_, base, _ := s.split()
	return base
}

// Scope returns the identifier that qualifies Base, or "": llvm in the example.
func (s Spelling) Scope() string {
	if s.IsIdentifier() {
		return ""
	}
	scope, _, _ := s.split()
	return scope
}

// Args returns the template arguments of Base.
func (s Spelling) Args() []Spelling {
	_, _, list := s.split()
	var args []Spelling
	for _, arg := range splitTemplateArguments(tokenize(list, 0)) {
		args = append(args, spell(arg))
	}
	return args
}

// splitTemplateArguments splits a list in angle brackets.
func splitTemplateArguments(list []token) [][]token {
	var args [][]token
	from := 1
	for i := 1; i < len(list); i++ {
		switch text := list[i].text; {
		case text == "<" || text == "(":
			i = closer(list, i)
		case text == "," || i == len(list)-1 && i > from:
			args, from = append(args, list[from:i]), i+1
		}
	}
	return args
}

// IsIdentifier reports whether the spelling is one word.
func (s Spelling) IsIdentifier() bool {
	for i := range len(s) {
		if !wordBytes[s[i]] {
			return false
		}
	}
	return s != "" && !isDigit(s[0])
}

func (s Spelling) split() (scope, base, args string) {
	depth, open, qualified := 0, 0, false
	for l := (lexer{text: string(s)}); ; {
		switch tok := l.next(); {
		case tok.kind == tokenEnd:
			return scope, base, args
		case tok.text == "<":
			if depth++; depth == 1 {
				open = tok.start
			}
		case tok.text == ">" && depth > 0:
			depth, args = depth-1, string(s[open:tok.end])
		case depth > 0 || tok.text == "const" || tok.text == "volatile":
		case tok.text == "::":
			qualified = true
		case tok.kind == tokenWord:
			if scope = ""; qualified {
				scope = base
			}
			base, args, qualified = tok.text, "", false
		}
	}
}
