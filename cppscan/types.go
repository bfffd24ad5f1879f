package cppscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Class is the definition of a class, struct or union. If its Decl is Broken, Bases may lack some.
type Class struct {
	*Decl
	Bases []Base
}

// Base is one base class.
type Base struct {
	Name Spelling
	Span source.Span
}

// MembersNamed returns the direct members that appear to declare name.
func (c *Class) MembersNamed(name string) []*Decl {
	return slices.DeleteFunc(slices.Clone(c.File.Named(name)), func(d *Decl) bool { return d.Parent != c.Decl })
}

// Methods returns the class's own methods called name.
func (c *Class) Methods(name string) []*Function {
	return collect(c.MembersNamed(name), (*Decl).Function)
}

// Enum is the definition of an enum.
type Enum struct {
	*Decl
	Enumerators []Enumerator
	// Partial says that enumerators may be missing: some did not parse, or come from a macro or an #include.
	Partial bool
}

// Enumerator is one constant of an enum.
type Enumerator struct {
	Name  string
	Span  source.Span // of the name
	Value *Node       // nil when none is written
}

// classHead drops what stands between `class` and the name, which can only be a macro, and the
// specifiers of a variable that the class is the type of.
func classHead(tokens []token, name source.Span) []token {
	key := -1
	for i, tok := range tokens {
		if tok.start > name.Start {
			break
		}
		if tok.text == "class" || tok.text == "struct" || tok.text == "union" {
			key = i
		}
	}
	if key < 0 {
		return tokens[max(0, slices.IndexFunc(tokens, func(tok token) bool { return tok.text == "struct" || tok.text == "union" })):]
	}
	keyword := tokens[key]
	return slices.DeleteFunc(tokens, func(tok token) bool { return tok.start < name.Start && tok != keyword })
}

func (r *reader) class(d *Decl, node *syntax) *Class {
	class := &Class{Decl: d}
	for _, base := range node.child("base_class_clause").children {
		if base.kind == "type_identifier" || base.kind == "qualified_identifier" || base.kind == "template_type" {
			class.Bases = append(class.Bases, Base{Name: r.spelling(base), Span: r.span(base)})
		}
	}
	return class
}

// enumeratorList returns the braces of an enum and what they hold.
func enumeratorList(tokens []token) []token {
	for i, tok := range tokens {
		if tok.text == "{" {
			return tokens[i : closer(tokens, i)+1]
		}
	}
	return nil
}

// withoutMacroEnumerators drops the macro calls that stand for enumerators.
func withoutMacroEnumerators(tokens []token) []token {
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		previous := textAt(kept, len(kept)-1)
		if tokens[i].kind == tokenWord && textAt(tokens, i+1) == "(" && (previous == "{" || previous == ",") {
			if i = closer(tokens, i+1); textAt(tokens, i+1) == "," {
				i++
			}
			continue
		}
		if IsMacroName(tokens[i].text) && (previous == "{" || previous == ",") && isWord(textAt(tokens, i+1)) &&
			strings.Contains(tokens[i].text, "_") {
			continue // a list
		}
		kept = append(kept, tokens[i])
	}
	return kept
}

func (r *reader) enum(d *Decl, node *syntax) *Enum {
	tokens := d.File.tokenList(d.Span)
	enum := &Enum{Decl: d}
	enum.Partial = d.parsed.broken || len(d.File.IncludesIn(d.Span)) > 0 || d.File.dropped.overlaps(d.Span) ||
		len(tokens) != len(withoutMacroEnumerators(tokens))
	for _, child := range node.child("enumerator_list").children {
		if child.kind != "enumerator" {
			continue
		}
		name := r.span(child.first())
		enumerator := Enumerator{Name: name.Text(), Span: name}
		if len(child.children) > 1 {
			enumerator.Value = r.one(child.last())
		}
		enum.Enumerators = append(enum.Enumerators, enumerator)
	}
	return enum
}

// HasBases reports whether a class has a base clause. It parses nothing.
func (d *Decl) HasBases() bool {
	for tok := range d.File.tokens(d.NameSpan.To(d.BodySpan.Before())) {
		if tok.text == ":" {
			return true
		}
	}
	return false
}
