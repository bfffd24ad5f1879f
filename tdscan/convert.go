package tdscan

import (
	"fmt"
	"slices"

	"backendlint/tdscan/syntax"
)

// target is a place that declares a type: a field or a template argument.
type target struct {
	typ   *typ
	name  string
	value syntax.Node // what is given to it
}

// conversion gives the value of an expression the type of its target.
type conversion struct {
	static
	of expr
	to target
}

func (c *conversion) eval(e *evaluator, f *frame) value { return e.convert(c.of.eval(e, f), c.to) }

// coerce checks that x suits its target, and converts it.
func (e *evaluator) coerce(s *scope, x expr, to target, param *variable) expr {
	from := x.info().typ
	if isFailed(x) {
		return x
	}
	if !from.fits(to.typ) {
		return e.failed(e.mistake(s, to.value, mismatch(from, to, param)))
	}
	if c, ok := x.(*constant); ok {
		if converted := e.convert(c.value, to); converted != c.value {
			return e.constant(converted, to.typ)
		}
		return c
	}
	if from == to.typ && !from.is(bitsKind|bitKind) || !to.typ.holdsNumbers() {
		return x
	}
	return &conversion{static{to.typ, x.info().usesName}, x, to}
}

// mismatch describes a value of the wrong type. param is nil unless it is a template argument.
func mismatch(from *typ, to target, param *variable) Problem {
	p := Problem{
		Kind: TypeMismatch, Subject: to.name,
		Message: fmt.Sprintf("%s takes %s, but %s is %s", to.name, to.typ, clip(to.value.Text()), from),
		Tblgen:  fmt.Sprintf("Field '%s' of type '%s' is incompatible with value", to.name, to.typ),
	}
	switch kind := to.value.Kind(); {
	case kind == syntax.List && to.typ.is(listKind):
		p.Tblgen = "Element type mismatch for list"
	case kind == syntax.List:
		p.Tblgen = "Encountered a list when expecting a " + to.typ.String()
	case param != nil:
		p.Tblgen, p.Parameter = "Value specified for template argument", param.node.Span().FirstLine()
	}
	return p
}

func (t *typ) holdsNumbers() bool {
	for t.is(listKind) {
		t = t.element
	}
	return t.is(numberKinds)
}

// convert changes only numbers. Whether other values suit is checked when they are bound.
func (e *evaluator) convert(v value, to target) value {
	if to.typ == nil {
		return v
	}
	switch v := v.(type) {
	case intValue:
		return e.convertInt(v, to)
	case bitValue, *bitsValue:
		return e.convertBits(v, to)
	case *listValue:
		if to.typ.kind == listKind && to.typ.holdsNumbers() {
			to.typ = to.typ.element
			return e.convertElements(v, to)
		}
	case *residual:
		switch {
		case v.typ == nil || v.typ == to.typ || !to.typ.is(numberKinds):
		case v.typ == bitType && to.typ.kind == bitsKind:
			return newBits([]value{v})
		default:
			return e.unresolvedCast(v, to)
		}
	}
	return v
}

func (e *evaluator) convertElements(list *listValue, to target) value {
	var changed []value
	for i, element := range list.elements {
		if converted := e.convert(element, to); converted != element {
			if changed == nil {
				changed = slices.Clone(list.elements)
			}
			changed[i] = converted
		}
	}
	if changed == nil {
		return list
	}
	return e.newList(to.value, changed)
}

func (e *evaluator) convertInt(v intValue, to target) value {
	switch width := to.typ.width; {
	case to.typ.kind == bitKind:
		if v == 0 || v == 1 {
			return bitValue(v == 1)
		}
	case to.typ.kind != bitsKind:
		return v
	case width > wordBits:
		e.spendOnBits(width)
		return bitsFrom(width, func(i int) value { return bitOf(v, i) })
	case width == wordBits || v>>width == 0 || width > 0 && v>>(width-1) == -1:
		return packedBits(width, uint64(v)&(1<<width-1)) //nolint:gosec // two's complement is meant
	}
	cast := e.unresolvedCast(v, to)
	if r, ok := cast.(*residual); ok {
		r.overflow = e.noteOverflow(int64(v), to)
	}
	return cast
}

func (e *evaluator) convertBits(v value, to target) value {
	bits, isBits := v.(*bitsValue)
	switch {
	case to.typ.kind == intKind:
		if number, ok := asInt(v); ok {
			return intValue(number)
		}
	case to.typ.kind == bitKind && (!isBits || bits.width == 1):
		return bitOf(v, 0)
	case isBits && bits.width == to.typ.width:
		return v
	case !isBits && to.typ.width == 1:
		bit, _ := asInt(v)
		return packedBits(1, uint64(bit)) //nolint:gosec // 0 or 1
	default: // as from !if(c, 0b01, 2), whose type is int
		if number, ok := asInt(v); ok {
			return e.convertInt(intValue(number), to)
		}
	}
	return e.unresolvedCast(v, to)
}

func (e *evaluator) unresolvedCast(v value, to target) value {
	return e.newResidual(to.value, to.typ, "!cast<"+to.typ.String()+">(", "", ")", v)
}

func (e *evaluator) noteOverflow(number int64, to target) *Overflow {
	overflow := &Overflow{Span: to.value.Span().FirstLine(), Target: to.name, Value: number, Width: to.typ.bitCount()}
	if !e.userFiles[overflow.Span.File] && e.culprit.OK() {
		overflow.Span = headline(e.culprit)
	}
	if e.loaded || e.quiet > 0 || !e.userFiles[overflow.Span.File] || len(e.overflows) >= maxProblems {
		return overflow
	}
	if i := slices.IndexFunc(e.overflows, func(o *Overflow) bool { return o.Span == overflow.Span }); i >= 0 {
		return e.overflows[i]
	}
	e.overflows = append(e.overflows, overflow)
	return overflow
}

// fieldValue is convert for a field, which, if it is a bits<N>, always holds N separate bits.
func (e *evaluator) fieldValue(v value, to target) value {
	v = e.convert(v, to)
	t := to.typ
	if bit, ok := v.(*residual); ok && t == bitType && bit.of != nil && bit.of.field != "" {
		return unset // only a bits<N> keeps references to unset bits
	}
	if !t.is(bitsKind) {
		return v
	}
	switch v.(type) {
	case *bitsValue, *unknown:
		return v
	case unsetValue:
		if t.unset == nil {
			t.unset = &bitsValue{width: t.width, bits: slices.Repeat([]value{unset}, t.width)}
		}
		return t.unset
	}
	e.spendOnBits(t.width)
	return bitsFrom(t.width, func(i int) value { return bitOf(v, i) })
}
