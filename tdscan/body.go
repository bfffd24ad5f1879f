package tdscan

import (
	"fmt"
	"slices"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

type bindState uint8

const (
	unbound bindState = iota
	underway
	bound
)

// body is the text of a class or a def, shared by all the records made from it. A defm has one
// too, for the classes and lets that it lays over its records.
type body struct {
	*boundBody
	node    syntax.Node
	scope   *scope // where it stands
	class   *Class // if it is a class's
	parents []call
	typ     *typ // of a def, once asked for

	damage     *unknown // why the values of its fields cannot be trusted
	uses       int32    // how many records a def has made
	state      bindState
	hasAsserts bool // its own or inherited
	opaque     bool // it may have fields and superclasses that we do not know
}

// boundBody is what binding adds to a body. Most of LLVM's are never bound.
type boundBody struct {
	template
	visible int     // how many parents are bound
	last    *setter // the declarations and lets, last first; enclosing lets end the list
	asserts []*assertion
	lacks   uint64     // the masks that none of its fields has, inherited ones included; 0 until it is bound
	slots   *slotTable // for a class
}

// notBound is shared by the bodies that are unbound, and never changes.
var notBound = &boundBody{}

// setter is a declaration or a let.
type setter struct {
	sym    *symbol
	value  expr
	bits   []int // if it sets only some, lowest bit of the value first
	node   syntax.Node
	typ    *typ // of a declaration
	prev   *setter
	masks  uint64 // of the symbols of this and all before it, to end most searches at once
	isDecl bool
	joins  bool // let append or let prepend
}

func (s *setter) isPartial() bool { return s.bits != nil || s.joins }

func (s *setter) nameNode() syntax.Node {
	if s.isDecl {
		return s.node.Child(1)
	}
	return s.node.First()
}

func (s *setter) valueNode() syntax.Node { return s.node.Child(2) }

func (s *setter) find(sym *symbol) *setter {
	for mask := sym.mask(); s != nil && s.masks&mask != 0; s = s.prev {
		if s.sym == sym {
			return s
		}
	}
	return nil
}

// after puts s at the head of a list.
func (s *setter) after(prev *setter) *setter {
	if s.prev, s.masks = prev, s.sym.mask(); prev != nil {
		s.masks |= prev.masks
	}
	return s
}

func (b *body) spoil(why *unknown) {
	b.damage, b.opaque = why, true
}

func (b *body) isA(class *Class) bool {
	if b.class != nil {
		return b.class.isA(class)
	}
	for i := range b.parents {
		if b.parents[i].class.isA(class) {
			return true
		}
	}
	return false
}

// newBody resolves the parents from first on, and leaves the rest to bindBody.
func (e *evaluator) newBody(n, first syntax.Node, s *scope) *body {
	b := e.bodySlab.new()
	b.boundBody = notBound
	if e.lastScope == nil || *e.lastScope != *s {
		e.lastScope = new(*s)
	}
	b.node, b.scope, b.damage, b.opaque = n, e.lastScope, s.damage, s.damage != nil
	count := 0
	for ref := first; ref.OK(); ref = ref.Next() {
		count++
	}
	b.parents = e.callSlab.take(count)[:0]
	for ref := first; ref.OK(); ref = ref.Next() {
		class := e.class(ref.First().Text())
		switch {
		case class == nil:
			b.spoil(e.undefinedClass(s, ref.First(), false))
			e.incomplete = true
			continue
		case b.isA(class):
			e.mistake(s, ref.First(), Problem{
				Kind: Duplicate, Subject: class.name, Tblgen: "Already subclass of '" + class.name + "'",
				Message: class.name + " is already a superclass, through an earlier one in this list",
			})
		case class.body.opaque:
			b.spoil(class.body.damage)
		}
		b.parents = append(b.parents, call{node: ref, class: class, body: class.body})
	}
	return b
}

func (e *evaluator) bindBody(b *body) {
	if b.state != unbound {
		return
	}
	b.state, b.boundBody = underway, e.boundSlab.new()
	s := b.scope.nested()
	s.body, s.owner = b, &b.owner
	items := b.node.Child(2)
	if b.class != nil {
		items = items.Next()
		e.bindParams(&b.template, b.node.Child(1), &s)
		s.define(e.symbol("NAME"), theRecordName)
		e.bindDefaults(&b.template, &s)
	}
	isDefm := b.node.Kind() == syntax.Defm
	if !isDefm {
		s.names = &binding{body: b, outer: s.names}
	}
	s = s.nested()
	for i := range b.parents {
		parent := &b.parents[i]
		e.bindBody(parent.body)
		e.bindArguments(parent, &parent.body.template, &s, argumentChecks{typed: true, complete: true})
		b.inherit(parent.body)
		b.visible++
	}
	if b.last = s.lets; !isDefm {
		for let := s.lets; let != nil; let = let.prev {
			e.checkLet(&s, b, let, b.findSlot(let.sym).decl)
		}
		e.bindItems(b, items, &s)
	}
	b.state, b.lacks = bound, ^uint64(0)
	if b.last != nil {
		b.lacks = ^b.last.masks
	}
	for i := range b.parents {
		b.lacks &= b.parents[i].body.lacks
	}
}

func (b *body) inherit(parent *body) {
	b.hasAsserts, b.opaque = b.hasAsserts || parent.hasAsserts, b.opaque || parent.opaque
	if b.damage == nil {
		b.damage = parent.damage
	}
}

var unreadable = &unknown{"its definition has a syntax error"}

func (e *evaluator) bindItems(b *body, items syntax.Node, s *scope) {
	if items.Has(syntax.Broken) {
		b.damage = unreadable
		e.lose(items) // it may have swallowed statements
	}
	for n := range items.Children() {
		switch n.Kind() {
		case syntax.Decl:
			e.bindDecl(b, n, s)
		case syntax.Let:
			let := e.bindLet(n, s)
			decl := b.findSlot(let.sym).decl
			if to, ok := e.checkLet(s, b, let, decl); ok {
				e.assign(b, let, to, s)
			}
		case syntax.Defvar:
			e.bindDefvar(n, s)
		case syntax.Assert:
			b.asserts, b.hasAsserts = append(b.asserts, e.bindAssert(n, s)), true
		case syntax.Dump:
			e.noteKeyword(s, n)
			e.bind(n.First(), s)
		default:
			b.spoil(unreadable)
		}
	}
}

func (e *evaluator) bindDecl(b *body, n syntax.Node, s *scope) {
	sym := e.symbol(n.Child(1).Text())
	decl := &setter{sym: sym, value: unsetConstant, node: n, typ: e.bindType(n.First(), s), isDecl: true}
	to := target{decl.typ, sym.name, decl.valueNode()}
	if sym.isField {
		if first := b.findSlot(sym).decl; first != nil {
			// Declaring again gives the field N unset bits, or else `?`, which suits any type.
			if to.typ = first.typ; decl.typ.is(bitsKind) && !decl.typ.fits(first.typ) {
				b.damage = e.mistake(s, n.Child(1), Problem{
					Kind: TypeMismatch, Subject: sym.name, Message: fmt.Sprintf("%s is declared as %s, but is already %s", sym.name, decl.typ, first.typ),
					Tblgen: "New definition of '" + sym.name + "'",
				})
			}
		}
	}
	if sym.isField = true; to.value.OK() {
		e.assign(b, decl, to, s)
	} else if b.last = decl.after(b.last); decl.typ == nil {
		decl.value = e.constant(&unknown{"its type is not defined"}, nil)
	}
}

// assign adds set to b. A declaration's value is bound last, because it can mention the field.
func (e *evaluator) assign(b *body, set *setter, to target, s *scope) {
	b.last = set.after(b.last)
	x := set.value
	if set.isDecl {
		x = e.bind(to.value, s)
	}
	if ref, ok := x.(*fieldRef); ok && ref.sym == set.sym && !set.isPartial() {
		x = e.constant(e.mistake(s, to.value, Problem{
			Kind: BadValue, Subject: set.sym.name, Tblgen: "Recursion / self-assignment forbidden",
			Message: set.sym.name + " is assigned to itself: the field hides any template argument of the same name",
		}), nil)
	}
	set.value = e.coerce(s, x, to, nil)
}

func (e *evaluator) bindLet(n syntax.Node, s *scope) *setter {
	let := &setter{sym: e.symbol(n.First().Text()), node: n, joins: n.Has(syntax.Append | syntax.Prepend)}
	let.value = e.bind(let.valueNode(), s)
	if n.Has(syntax.Append) {
		e.noteUse(s, "let append", n.First().Span())
	} else if n.Has(syntax.Prepend) {
		e.noteUse(s, "let prepend", n.First().Span())
	}
	if ranges := n.Child(1); ranges.Kind() == syntax.Group {
		var why *unknown
		if let.bits, why = e.bindBitRanges(ranges, s); why != nil {
			let.value = e.constant(why, nil)
		}
	}
	return let
}

// fieldHolder is a body or a record, as a let sees it.
type fieldHolder interface {
	hasField(sym *symbol) bool
	isOpaque() bool
	spoilValues(why *unknown)
}

func (b *body) hasField(sym *symbol) bool { return sym.isField && b.findSlot(sym).decl != nil }
func (b *body) isOpaque() bool            { return b.opaque }
func (b *body) spoilValues(why *unknown)  { b.damage = why }

// checkLet checks let against the declaration of its field in holder, and returns what it sets.
func (e *evaluator) checkLet(s *scope, holder fieldHolder, let, decl *setter) (target, bool) {
	name := let.sym.name
	wrong := func(at syntax.Node, p Problem) (target, bool) {
		if !holder.isOpaque() {
			p.Subject = name
			holder.spoilValues(e.mistake(s, at, p))
		}
		return target{}, false
	}
	if decl == nil {
		return wrong(let.nameNode(), Problem{
			Kind: UnknownField, Message: "`let " + name + "` sets a field that the record does not have", Tblgen: "Value '" + name + "' unknown!",
			Suggestion: e.suggest(name, e.symbolsWhere(holder.hasField)),
		})
	}
	to := target{decl.typ, name, let.valueNode()}
	switch {
	case decl.typ == nil:
	case let.joins && (let.bits != nil || !decl.typ.is(listKind|stringKind|dagKind)):
		return wrong(let.nameNode(), Problem{Kind: TypeMismatch,
			Message: name + " is " + decl.typ.String() + ", and only a list, a string or a dag can be added to", Tblgen: "Cannot"})
	case let.bits == nil:
	case !decl.typ.is(bitsKind):
		return wrong(let.nameNode(), Problem{Kind: TypeMismatch, Message: name + " is " + decl.typ.String() + ", so it has no bits to set",
			Tblgen: "Value '" + name + "' is not a bits type"})
	case slices.Max(let.bits) >= decl.typ.width:
		return wrong(let.node.Child(1), Problem{Kind: TypeMismatch,
			Message: fmt.Sprintf("%s is %s, so it has no bit %d", name, decl.typ, slices.Max(let.bits))})
	case let.node.Child(1).Has(syntax.Comma) && len(slices.Compact(slices.Sorted(slices.Values(let.bits)))) < len(let.bits):
		return wrong(let.node.Child(1), Problem{Kind: TypeMismatch, Message: "this range names a bit of " + name + " twice",
			Tblgen: "Cannot set bit #"})
	default:
		to.typ = e.bitsType(len(let.bits))
	}
	if from := let.value.info().typ; !from.fits(to.typ) {
		p := mismatch(from, to, nil)
		if let.bits != nil {
			p.Message = fmt.Sprintf("%s%s has %s, but %s is %s", name, clip(let.node.Child(1).Text()), plural(len(let.bits), "bit"),
				clip(to.value.Text()), from)
			p.Tblgen = "Initializer is not compatible with bit range"
		}
		return wrong(to.value, p)
	}
	return to, true
}

func (e *evaluator) bindDefvar(n syntax.Node, s *scope) {
	e.noteKeyword(s, n)
	e.checkHasType(n.Child(1), s)
	sym := e.symbol(n.First().Text())
	x := s.share(sym, e.bind(n.Child(1), s), n)
	switch {
	case s.outermost:
		e.defineGlobal(s, n.First(), x)
	case s.definesInBlock(sym):
		e.duplicate(s, n.First(), "the variable", source.Span{}, "local variable of this name already exists")
	default:
		s.define(sym, x)
	}
}

func (e *evaluator) defineGlobal(s *scope, name syntax.Node, x expr) {
	sym := e.symbol(name.Text())
	if sym.global != nil || e.defs[sym.name] != nil {
		e.duplicate(s, name, "the name", source.Span{}, "def or global variable of this name already exists")
		return
	}
	sym.global = x
}

func (s *setter) hasFieldKeyword() bool { return s.node.Has(syntax.FieldKeyword) }
