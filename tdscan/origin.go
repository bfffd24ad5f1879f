package tdscan

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Assignment is a declaration or a let that has a part in the value of a field.
type Assignment struct {
	Span  source.Span // without the `;`
	Name  source.Span
	Value source.Span // not Valid for a declaration that has none
	// Bits are the positions that it sets, the one for the value's lowest bit first; nil for all.
	Bits          []int
	IsDeclaration bool
	// ValueName is set if the value is a name such as `imm` or, with IsSlice, some bits of one: `imm{3-0}`.
	ValueName string
	IsSlice   bool
	IsNumber  bool // the value is written as a number
	// Owner is the name of the class, def or defm to which it applies. Assignments of one body share it.
	Owner source.Span
	// Enclosing is set for a `let ... in` around Owner, and clear for an item of its body.
	Enclosing bool
	// Sources follows a value that is just a template argument or a variable to where that is
	// given, step by step. The last is where the value is really written.
	Sources []source.Span
}

// Assignments returns what makes up a field, in the order in which it applies: the last
// declaration or let that sets all of it, then each later one that sets some bits or appends.
func (r *Record) Assignments(field string) []Assignment {
	r.e.lock()
	defer r.e.mu.Unlock()
	return r.e.assignments(r, r.e.symbol(field))
}

func (e *evaluator) assignments(r *Record, sym *symbol) []Assignment {
	if e.ready(r); !r.hasField(sym) {
		return nil
	}
	layers, _ := r.layersOf(sym, nil)
	patches := e.collect(nil, r, sym, layers)
	all := slices.Grow([]Assignment(nil), len(patches))
	for _, p := range slices.Backward(patches) {
		owner := r.bodyOf(p.frame).node
		named := p.valueNode()
		if named.Kind() == syntax.Slice {
			named = named.First()
		}
		all = append(all, Assignment{
			IsSlice: named != p.valueNode(), IsNumber: named.Kind() == syntax.Int,
			Span: p.node.Span(), Name: p.nameNode().Span(), Value: p.valueNode().Span(), Bits: p.bits, IsDeclaration: p.isDecl,
			Owner: headline(owner), Enclosing: !owner.Span().Contains(p.node.Span()), Sources: sources(p.value, p.frame),
		})
		if named.Kind() == syntax.Ident {
			all[len(all)-1].ValueName = named.Text()
		}
	}
	return all
}

// SetsBitTwice reports whether two of the Assignments of a field name the same bit. It is far cheaper than they are.
func (r *Record) SetsBitTwice(field string) bool {
	e := r.e
	e.lock()
	defer e.mu.Unlock()
	e.ready(r)
	sym := e.symbol(field)
	layers, _ := r.layersOf(sym, make([]layer, 0, 4))
	var isSet [MaxBits / wordBits]uint64
	for _, p := range e.collect(make([]patch, 0, 32), r, sym, layers) {
		for _, bit := range p.bits {
			word, mask := &isSet[bit/wordBits], uint64(1)<<(bit%wordBits)
			if *word&mask != 0 {
				return true
			}
			*word |= mask
		}
	}
	return false
}

func (r *Record) bodyOf(f *frame) *body {
	if f.call != nil {
		return f.call.body
	}
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		if &x.body.owner == f.owner {
			return x.body
		}
	}
	return r.body
}

func sources(x expr, f *frame) []source.Span {
	var spans []source.Span
	for {
		switch from := x.(type) {
		case *conversion:
			x = from.of
		case *variable:
			f = f.of(from.owner)
			if r := f.record; from.isParam && f.call == nil && r != nil && r.instance != nil && r.instance.args[from.index] != nil {
				return append(spans, r.instance.argument(from).Span())
			}
			switch {
			case from.isParam && f.call != nil && f.call.args[from.index] != nil:
				spans = append(spans, f.call.argument(from).Span())
			case from.isParam && from.init != nil:
				spans = append(spans, from.node.Child(2).Span())
			case from.node.Kind() == syntax.Defvar:
				spans = append(spans, from.node.Child(1).Span())
			}
			x, f = from.source(f)
		default:
			return spans
		}
	}
}

// Where returns the place in the user's files that is most to blame for a field's value, cut to
// one line: where the value is written, followed through template arguments; if the user's files
// do not set the field, r.Span().
func (r *Record) Where(field string) source.Span {
	r.e.lock()
	defer r.e.mu.Unlock()
	return r.e.where(r, r.e.symbol(field))
}

func (e *evaluator) where(r *Record, sym *symbol) source.Span {
	for _, a := range slices.Backward(e.assignments(r, sym)) {
		for _, span := range slices.Backward(append([]source.Span{a.Value}, a.Sources...)) {
			if e.userFiles[span.File] {
				return span.FirstLine()
			}
		}
	}
	return r.Span()
}

// Declaration returns the name in the first declaration of a field, or the zero Span.
func (r *Record) Declaration(field string) source.Span {
	r.e.lock()
	defer r.e.mu.Unlock()
	r.e.ready(r)
	if decl := r.declOf(r.e.symbol(field)); decl != nil {
		return decl.nameNode().Span()
	}
	return source.Span{}
}

// SetField returns the edit that gives a field this value, written in TableGen, in the body of
// r's def: it changes the let that is there, or adds one. It reports false if the def is not the
// user's or if a defm would override it. The edit reaches every record of that def.
func (r *Record) SetField(field, value string) (diag.Edit, bool) {
	e := r.e
	e.lock()
	defer e.mu.Unlock()
	sym := e.symbol(field)
	if r.instance != nil || e.ready(r) != nil || !r.body.scope.unit.user || !r.body.hasField(sym) {
		return diag.Edit{}, false
	}
	if layers, _ := r.layersOf(sym, nil); len(layers) > 1 {
		return diag.Edit{}, false
	}
	def, braces := r.body.node.Span(), r.body.node.Child(2).Span()
	if own := r.body.last.find(sym); own != nil && !own.isPartial() && own.valueNode().OK() && braces.Contains(own.node.Span()) {
		return diag.Edit{Span: own.valueNode().Span(), Text: value}, true
	}
	let, indent := "let "+field+" = "+value+";", def.Indent()
	if braces.Text() == ";" {
		return diag.Edit{Span: braces, Text: " {\n" + indent + "  " + let + "\n" + indent + "}"}, true
	}
	if !strings.HasSuffix(braces.Text(), "}") {
		return diag.Edit{}, false
	}
	closer := braces.File.Span(braces.End-1, braces.End)
	line := closer.Lines()
	if line.Start+len(closer.Indent()) != closer.Start {
		if before := closer.File.Text[closer.Start-1]; before != ' ' {
			let = " " + let
		}
		return diag.Edit{Span: closer.Before(), Text: let + " "}, true
	}
	indent = closer.Indent() + "  "
	if item := r.body.node.Child(2).First(); item.OK() && item.Span().Line() > braces.Line() {
		indent = item.Span().Indent()
	}
	return diag.Edit{Span: line.Before(), Text: indent + let + "\n"}, true
}
