package tdscan

import (
	"slices"

	"backendlint/tdscan/syntax"
)

// cell is one field of one record.
type cell struct {
	record *Record
	column *column
}

// layer is one body of a record: its def's, then that of each defm that adds to it.
type layer struct {
	slot
	body *body
	env  *frame
}

// ready binds the bodies of r, and returns the reason if its fields are unknown.
func (e *evaluator) ready(r *Record) *unknown {
	if r.isReady {
		return r.damage
	}
	e.bindBody(r.body)
	damage := r.body.damage
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		if e.bindBody(x.body); damage == nil {
			damage = x.body.damage
		}
	}
	if r.isReady = r.body.state == bound; r.damage == nil {
		r.damage = damage
	}
	return r.damage
}

// layersOf appends the layers of r that mention the field, innermost first, and finds its declaration.
func (r *Record) layersOf(sym *symbol, layers []layer) ([]layer, *setter) {
	var first slot
	if r.body.class != nil {
		first = *r.body.slot(sym)
	} else {
		first = r.body.findSlot(sym)
	}
	decl := first.decl
	layers = append(layers, layer{first, r.body, r.env})
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		if s := x.body.findSlot(sym); s.own != nil || s.inherited != nil {
			if layers = append(layers, layer{s, x.body, x.env}); decl == nil {
				decl = s.decl
			}
		}
	}
	return layers, decl
}

func (r *Record) declOf(sym *symbol) *setter {
	if !sym.isField {
		return nil
	}
	_, decl := r.layersOf(sym, make([]layer, 0, 4))
	return decl
}

func (r *Record) hasField(sym *symbol) bool { return r.declOf(sym) != nil }
func (r *Record) isOpaque() bool            { return r.typ() == nil }
func (r *Record) spoilValues(why *unknown)  { r.damage = why }

// bodyFrame returns r's frame for one of its layers.
func (e *evaluator) bodyFrame(r *Record, b *body, env *frame) *frame {
	if !r.isFramed {
		r.isFramed, e.framed = true, append(e.framed, r)
	}
	for f := r.frames; f != nil; f = f.sibling {
		if f.owner == &b.owner && f.up == env {
			return f
		}
	}
	f := e.scratchFrame(&b.owner, env, r, r.index+1)
	f.sibling, r.frames = r.frames, f
	return f
}

func (e *evaluator) parentFrame(child *frame, parent *call) *frame {
	for f := child.firstParent; f != nil; f = f.sibling {
		if f.call == parent {
			return f
		}
	}
	f := e.scratchFrame(&parent.body.owner, e.top, child.record, child.clock)
	f.call, f.caller, f.sibling, child.firstParent = parent, child, child.firstParent, f
	return f
}

func (e *evaluator) scratchFrame(o *owner, up *frame, r *Record, clock int) *frame {
	f := &e.scratchFrames.take(1)[0]
	f.owner, f.up, f.record, f.clock, f.isScratch = o, up, r, clock, true
	return f
}

// dropFrames frees the scratch frames. Nothing may be under evaluation.
func (e *evaluator) dropFrames() {
	if len(e.framed) == 0 {
		return
	}
	for _, r := range e.framed {
		if r.isFramed = false; r.instance == nil {
			r.frames = nil
		} else { // its one frame holds its arguments, and stays
			r.frames.firstParent = nil
		}
	}
	e.framed = e.framed[:0]
	e.scratchFrames.reset()
	e.scratchValues.reset()
}

// patch is a setter, and the frame in which it runs for some record.
type patch struct {
	*setter
	frame *frame
}

// collect appends the setters that make up a field, last first, down to one that sets all of it.
func (e *evaluator) collect(into []patch, r *Record, sym *symbol, layers []layer) []patch {
	return e.collectThrough(into, r, sym, layers, 1)
}

// collectThrough goes on until it has a count of setters that set all of the field.
func (e *evaluator) collectThrough(into []patch, r *Record, sym *symbol, layers []layer, count int) []patch {
	for i := len(layers) - 1; i >= 0; i-- {
		s, f := &layers[i].slot, e.bodyFrame(r, layers[i].body, layers[i].env)
		for {
			for set := s.own; set != nil; set = set.prev.find(sym) {
				if into = append(into, patch{set, f}); !set.isPartial() {
					if count--; count == 0 {
						return into
					}
				}
			}
			if s.inherited == nil {
				break
			}
			s, f = s.inherited, e.parentFrame(f, s.parent)
		}
	}
	return into
}

// field returns nil if r has no such field.
func (e *evaluator) field(r *Record, sym *symbol) value { return e.fieldIn(r.block.find(sym), r, sym) }

// fieldIn is field, given its column if there is one.
func (e *evaluator) fieldIn(c *column, r *Record, sym *symbol) value {
	if c != nil {
		switch v := c.values[r.row]; v {
		case nil:
		case noSuchField:
			return nil
		case beingComputed:
			e.cycles++
			return e.fieldValue(unset, target{typ: r.declOf(sym).typ})
		default:
			return v
		}
	}
	if why := e.ready(r); why != nil {
		return why
	}
	if !sym.isField {
		return nil
	}
	var room [4]layer
	layers, decl := r.layersOf(sym, room[:0])
	if decl == nil {
		return nil
	}
	if origin := layers[len(layers)-1].origin; origin != nil {
		v := origin.value.eval(e, nil)
		if !decl.typ.holdsNumbers() {
			return v
		}
		return e.fieldValue(v, target{decl.typ, sym.name, origin.valueNode()})
	}
	if why := e.descend(decl.node); why != nil {
		return why
	}
	if c == nil {
		if c = r.block.find(sym); c == nil { // binding may have added it
			c = e.addColumn(r.block, sym)
		}
	}
	mark, cycles := len(e.underway), e.cycles
	c.values[r.row], e.underway = beingComputed, append(e.underway, cell{r, c})
	v := e.compute(r, decl, layers)
	if e.cycles != cycles && decl.typ.is(bitsKind) { // as in `let Inst{7-4} = Inst{3-0}`
		for _, since := range e.underway[mark:] {
			if since.record == r {
				since.column.values[r.row] = nil
			}
		}
		c.values[r.row] = v
		v, e.cycles = e.compute(r, decl, layers), cycles
	}
	if c.values[r.row] = v; mark == 0 {
		e.underway = e.underway[:0]
	}
	e.depth--
	return v
}

func (e *evaluator) compute(r *Record, decl *setter, layers []layer) value {
	base := len(e.patches)
	e.patches = e.collect(e.patches, r, decl.sym, layers)
	v := e.fieldValue(unset, target{typ: decl.typ})
	var bits bitsBuilder
	for i := len(e.patches) - 1; i >= base && !isUnknown(v); i-- {
		p := e.patches[i]
		part := p.value.eval(e, p.frame)
		if have, ok := part.(*bitsValue); ok && p.bits == nil && !p.joins && decl.typ.is(bitsKind) && have.width == decl.typ.width {
			v = part
			continue
		}
		switch to := (target{decl.typ, decl.sym.name, p.valueNode()}); {
		case p.joins:
			v = e.extend(p.setter, v, e.convert(part, to))
		case p.bits == nil:
			v = e.fieldValue(part, to)
		case !decl.typ.is(bitsKind) || slices.Max(p.bits) >= decl.typ.width:
			v = &unknown{"a let sets bits that " + decl.sym.name + " does not have"}
		default:
			if bits.width == 0 {
				bits.start(e, v, decl.typ.width)
			}
			if have, ok := part.(*bitsValue); !ok || have.width != len(p.bits) {
				to.typ = e.bitsType(len(p.bits))
				part = e.convert(part, to)
			}
			bits.set(e, p.bits, part)
		}
	}
	e.patches = e.patches[:base]
	if bits.width > 0 && !isUnknown(v) {
		return bits.value()
	}
	return v
}

// bitsBuilder applies the lets that set some bits of a field. It stays packed while all bits are known.
type bitsBuilder bitsValue

func (b *bitsBuilder) start(e *evaluator, from value, width int) {
	b.width = width
	e.spendOnBits(width)
	if packed, ok := from.(*bitsValue); ok && packed.bits == nil && packed.width == width {
		b.known = packed.known
	} else {
		b.unpack(e, from)
	}
}

func (b *bitsBuilder) unpack(e *evaluator, from value) {
	b.bits = e.scratchValues.take(b.width)
	for i := range b.bits {
		b.bits[i] = bitOf(from, i)
	}
}

func (b *bitsBuilder) set(e *evaluator, positions []int, part value) {
	if packed, ok := part.(*bitsValue); ok && b.bits == nil && packed.bits == nil && packed.width == len(positions) {
		for i, position := range positions {
			b.known = b.known&^(1<<position) | packed.known>>i&1<<position
		}
		return
	}
	if b.bits == nil {
		b.unpack(e, packedBits(b.width, b.known))
	}
	for i, position := range positions {
		b.bits[position] = bitOf(part, i)
	}
}

func (b *bitsBuilder) value() value {
	if b.bits == nil {
		return packedBits(b.width, b.known)
	}
	v := newBits(b.bits)
	if kept, ok := v.(*bitsValue); ok && kept.bits != nil {
		kept.bits = slices.Clone(kept.bits)
	}
	return v
}

// extend applies `let append` or `let prepend`.
func (e *evaluator) extend(let *setter, old, added value) value {
	if old == unset {
		return added
	}
	name := "!strconcat"
	switch old.(type) {
	case *listValue:
		name = "!listconcat"
	case *dagValue:
		name = "!con"
	}
	if let.node.Has(syntax.Prepend) {
		old, added = added, old
	}
	return e.apply(&operation{operator: operators[name], node: let.node}, nil, []value{old, added})
}

// fieldRef is a field of the record being evaluated.
type fieldRef struct {
	static
	sym  *symbol
	self value // what it gives when the field is unset
}

func (x *fieldRef) reference() value {
	return &residual{typ: x.typ, field: x.sym.name, extent: summary{hasField: true}}
}

func (x *fieldRef) unresolved(e *evaluator) value {
	if x.self == nil {
		x.self = e.fieldValue(x.reference(), target{typ: x.typ})
	}
	return x.self
}

// What has no value yet stays a reference. That is how Inst comes to name the bits of operands.
func (x *fieldRef) eval(e *evaluator, f *frame) value {
	if x.sym.isCounter {
		if v := f.record.counter(x.sym); v != nil {
			return v
		}
	}
	if f.record == e.symbolic {
		return x.reference()
	}
	switch v := e.field(f.record, x.sym).(type) {
	case nil, unsetValue:
		return x.unresolved(e)
	case *bitsValue:
		if x.typ != nil && v == x.typ.unset {
			return x.unresolved(e)
		}
		if !slices.Contains(v.bits, unset) {
			return v
		}
		return bitsFrom(v.width, func(i int) value {
			if v.bits[i] == unset {
				return bitOf(x.unresolved(e), i)
			}
			return v.bits[i]
		})
	default:
		return v
	}
}

// counter returns the value of the variable sym of a foreach around r, if there is one.
// llvm-tblgen puts it in place of every mention of a field of that name.
func (r *Record) counter(sym *symbol) value {
	for f, via := r.env, r.via; ; f, via = via.env, via.outer {
		for ; f != nil; f = f.up {
			if f.owner.counter == sym {
				return f.vars[0]
			}
		}
		if via == nil {
			return nil
		}
	}
}

// fieldsOf lists the fields of r in the order in which they were first declared.
func (e *evaluator) fieldsOf(r *Record) []*setter {
	e.ready(r)
	decls := e.declarations(r.body)
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		decls = mergeDecls(decls, e.declarations(x.body))
	}
	return decls
}

func (e *evaluator) declarations(b *body) []*setter {
	if decls, ok := e.declared[b]; ok {
		return decls
	}
	var decls, own []*setter
	for i := range b.visible {
		decls = mergeDecls(decls, e.declarations(b.parents[i].body))
	}
	for set := b.last; set != nil; set = set.prev {
		if set.isDecl {
			own = append(own, set)
		}
	}
	slices.Reverse(own)
	for _, decl := range own {
		decls = mergeDecls(decls, []*setter{decl})
	}
	if b.state == bound {
		e.declared[b] = decls
	}
	return decls
}

// mergeDecls changes neither list.
func mergeDecls(first, second []*setter) []*setter {
	if len(first) == 0 {
		return second
	}
	merged := slices.Clip(first)
	for _, decl := range second {
		if !slices.ContainsFunc(first, func(other *setter) bool { return other.sym == decl.sym }) {
			merged = append(merged, decl)
		}
	}
	return merged
}
