package cppscan

import (
	"cmp"
	"slices"
	"strings"
)

// outliner cuts a file into declarations by its brackets and semicolons. It steps over bodies.
type outliner struct {
	preprocessor
	trustColumns bool

	head        []token  // of the declaration under way, with each block as its two braces
	enumerators []string // of the same
	spare       []Decl
}

// scope is where declarations stand.
type scope struct {
	namespace string
	anonymous bool
	externC   bool
	class     *Decl
	access    Access
}

func (o *outliner) run() {
	for o.advance(); ; o.advance() {
		if o.declarations(scope{}); o.tok.kind == tokenEnd {
			return
		}
		o.file.damage(o.tok, "this } closes nothing")
	}
}

func (o *outliner) take() {
	o.head = append(o.head, o.tok)
	o.advance()
}

// declarations reads up to the brace that closes the scope.
func (o *outliner) declarations(in scope) {
	for o.tok.kind != tokenEnd && o.tok.text != "}" {
		o.declaration(&in)
	}
}

// nested reads the scope that the current brace opens, and returns its closing brace.
func (o *outliner) nested(in scope) token {
	open := o.tok
	o.advance()
	o.declarations(in)
	last := o.tok
	if last.kind == tokenEnd {
		o.file.damage(open, "this { is never closed")
	}
	o.advance()
	return last
}

func (o *outliner) declaration(current *scope) {
	in := *current
	o.head, o.enumerators = o.head[:0], nil
	for parens := 0; ; {
		if parens == 0 && o.tok.startsLine && o.endsMacroCall(in) {
			o.record(in, guess{kind: MacroDecl, name: o.head[0].text, nameToken: o.head[0]})
			return
		}
		if o.tok.kind == tokenWord {
			o.take()
			continue
		}
		switch o.tok.text {
		case "", "}":
			if len(o.head) > 0 {
				o.add(in)
			}
			return
		case ";":
			if len(o.head) == 0 {
				o.advance()
				return
			}
			if parens == 0 || !IsMacroName(o.head[0].text) {
				o.take()
				o.add(in)
				return
			}
		case ":":
			if access := slices.Index([]string{Public: "public", Protected: "protected", Private: "private"}, textAt(o.head, len(o.head)-1)); access >= 0 {
				if current.access, o.head = Access(access), o.head[:len(o.head)-1]; len(o.head) > 0 {
					o.add(in) // a macro
				}
				o.advance()
				return
			}
		case "(":
			parens++
		case ")":
			parens = max(parens-1, 0)
		case "{":
			if parens > 0 {
				o.block(false)
			} else if o.brace(in) {
				return
			}
			continue
		}
		o.take()
	}
}

// endsMacroCall reports whether the head is a macro call that needs no semicolon.
func (o *outliner) endsMacroCall(in scope) bool {
	if len(o.head) == 0 || !IsMacroName(o.head[0].text) || o.tok.kind == tokenPunct && o.tok.text != "~" {
		return false
	}
	name := o.head[0].text
	if isAttributeName(name) || in.class != nil && in.class.Name == name {
		return false
	}
	if len(o.head) == 1 {
		standsApart := strings.Count(o.lexer.text[o.head[0].end:o.tok.start], "\n") > 1
		return standsApart || o.file.Macro(name, o.tok.start) != nil
	}
	return o.head[1].text == "(" && closer(o.head, 1) == len(o.head)-1
}

// brace handles a { outside parentheses, and reports whether the declaration ended with it.
func (o *outliner) brace(in scope) bool {
	keyword := 0
	if textAt(o.head, 0) == "inline" {
		keyword = 1
	}
	switch {
	case textAt(o.head, keyword) == "namespace":
		name := string(spell(withoutAttributes(o.head[keyword+1:])))
		in.anonymous = in.anonymous || name == ""
		in.namespace = strings.Trim(in.namespace+"::"+name, ":")
		o.file.Namespaces = append(o.file.Namespaces, in.namespace)
		first := len(o.file.Includes)
		end := o.nested(in).start
		for i := first; i < len(o.file.Includes) && o.file.Includes[i].Span.Start < end; i++ {
			o.file.Includes[i].Namespace = cmp.Or(o.file.Includes[i].Namespace, in.namespace) // an inner one has set its own
		}
		return true
	case len(o.head) == 2 && o.head[0].text == "extern":
		in.externC = o.head[1].text == `"C"`
		o.nested(in)
		return true
	}
	guess := guessDecl(o.head, true)
	switch {
	case guess.kind == ClassDecl:
		o.class(in, guess)
	case guess.kind == FunctionDecl && !guess.braceIsInitializer || guess.kind == MacroDecl:
		open := o.tok
		o.block(false)
		decl := o.record(in, guess)
		decl.BodySpan = o.file.Source.Span(open.start, decl.Span.End)
	default:
		o.block(guess.kind == EnumDecl)
		return false
	}
	return true
}

func (o *outliner) class(in scope, guess guess) {
	open := o.tok
	o.head = append(o.head, open)
	class := o.record(in, guess)
	in.class, in.externC, in.access = class, false, Public
	for _, tok := range o.head {
		if tok.start < class.NameSpan.Start && (tok.text == "class" || tok.text == "struct" || tok.text == "union") {
			in.access = map[bool]Access{true: Private}[tok.text == "class"]
		}
	}
	last := o.nested(in)
	class.BodySpan = o.file.Source.Span(open.start, last.end)
	class.Span.End = last.end
	// In `struct { ... } Table[] = {...};` the rest is read as a declaration of its own.
	if o.tok.text == ";" {
		class.Span.End = o.tok.end
		o.advance()
	}
}

// block steps over the braces at the current token.
func (o *outliner) block(isEnum bool) {
	open, level := o.tok, o.depth
	o.take()
	startsItem := true
	for depth := 1; o.tok.kind != tokenEnd; o.advance() {
		if isEnum {
			if startsItem && o.tok.kind == tokenWord {
				o.enumerators = append(o.enumerators, o.tok.text)
			}
			startsItem = o.depth == level && (o.tok.text == "," || o.tok.text == ")")
		}
		if o.tok.kind != tokenPunct {
			if !isEnum {
				o.skipStretch()
			}
			continue
		}
		switch o.tok.text[0] {
		case '{':
			depth++
		case '}':
			depth--
			if depth > 0 && o.trustColumns && o.lexer.text[o.tok.start-1] == '\n' {
				o.file.damage(open, "this { is never closed")
				depth = 0
			}
			if depth == 0 {
				o.take()
				return
			}
		}
	}
	o.file.damage(open, "this { is never closed")
	o.head = append(o.head, o.tok)
}

func (o *outliner) add(in scope) { o.record(in, guessDecl(o.head, false)) }

func (o *outliner) record(in scope, guess guess) *Decl {
	if len(o.spare) == 0 {
		o.spare = make([]Decl, min(len(o.lexer.text)/1024+1, 32))
	}
	decl := &o.spare[0]
	o.spare = o.spare[1:]
	*decl = Decl{
		File: o.file, Kind: guess.kind, Name: guess.name, OtherNames: guess.otherNames, Qualifier: guess.qualifier,
		Scope: guess.scope, Enumerators: o.enumerators, Access: in.access,
		Span: o.file.Source.Span(o.head[0].start, o.head[len(o.head)-1].end), NameSpan: o.file.span(guess.nameToken),
		Parent: in.class, Namespace: in.namespace, Anonymous: in.anonymous, Specifiers: guess.specifiers,
	}
	if in.externC {
		decl.Specifiers |= ExternC
	}
	if in.class != nil {
		in.class.Members = append(in.class.Members, decl)
	}
	o.file.Decls = append(o.file.Decls, decl)
	return decl
}
