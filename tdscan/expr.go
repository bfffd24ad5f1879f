package tdscan

import (
	"slices"

	"backendlint/tdscan/syntax"
)

// expr is a value whose names have been resolved.
type expr interface {
	info() *static
	eval(e *evaluator, f *frame) value
}

// static is what is known of an expression without running it.
type static struct {
	typ      *typ
	usesName bool // it mentions the NAME of a multiclass
}

func (s *static) info() *static { return s }

func staticOf(t *typ, parts []expr) static {
	return static{t, slices.ContainsFunc(parts, func(x expr) bool { return x != nil && x.info().usesName })}
}

type constant struct {
	static
	value value
}

var (
	unsetConstant = &constant{value: unset}
	zeroConstant  = &constant{static{typ: bitType}, bitValue(false)}
	oneConstant   = &constant{static{typ: bitType}, bitValue(true)}
)

func (c *constant) eval(*evaluator, *frame) value { return c.value }

// constant gives v its own type where that says more than t.
func (e *evaluator) constant(v value, t *typ) *constant {
	switch v := v.(type) {
	case bitValue:
		if v {
			return oneConstant
		}
		return zeroConstant
	case *listValue, unsetValue, *unknown:
	default:
		t = e.typeOf(v)
	}
	return &constant{static{typ: t}, v}
}

// fold computes x now if its parts are constants, as llvm-tblgen does while it parses.
func (e *evaluator) fold(x expr, parts ...expr) expr {
	if !areConstant(parts) {
		return x
	}
	if v := x.eval(e, e.top); !isResidual(v) {
		return e.constant(v, x.info().typ)
	}
	return x
}

func areConstant(parts []expr) bool {
	for _, part := range parts {
		if _, ok := part.(*constant); !ok && part != nil {
			return false
		}
	}
	return true
}

func (e *evaluator) evalAll(xs []expr, f *frame) []value {
	values := make([]value, len(xs))
	for i, x := range xs {
		values[i] = x.eval(e, f)
	}
	return values
}

// recordName is NAME in a class.
type recordName struct{ static }

var theRecordName = &recordName{static{typ: stringType}}

func (*recordName) eval(e *evaluator, f *frame) value {
	if f.record == nil {
		return emptyString
	}
	if f.record.instance != nil && e.dialect.resolvesLate { // llvm-tblgen gives it none
		return &residual{typ: stringType, field: f.record.instance.class.name + ":NAME", extent: summary{hasField: true}}
	}
	if via := f.record.via; !e.dialect.resolvesLate && via != nil && via.firstName != "" {
		return newString(via.firstName)
	}
	return newString(e.nameOf(f.record))
}

type listExpr struct {
	static
	elements []expr
	node     syntax.Node
}

func (x *listExpr) eval(e *evaluator, f *frame) value {
	return e.newList(x.node, e.evalAll(x.elements, f))
}

type dagExpr struct {
	static
	parts []expr   // the operator, then the arguments
	names []string // nil, or one for each part
	node  syntax.Node
}

func (x *dagExpr) eval(e *evaluator, f *frame) value {
	parts := e.evalAll(x.parts, f)
	dag := dagValue{operator: parts[0], args: parts[1:]}
	if x.names != nil {
		dag.name, dag.names = x.names[0], x.names[1:]
	}
	return e.newDag(x.node, dag)
}

// bitsExpr is {a, b, c}.
type bitsExpr struct {
	static
	parts []expr
	node  syntax.Node
}

func partWidth(x expr) int {
	if t := x.info().typ; t.is(bitsKind) {
		return t.width
	}
	return 1
}

func (x *bitsExpr) eval(e *evaluator, f *frame) value {
	bits := make([]value, 0, x.typ.width)
	e.spendOnBits(x.typ.width)
	for _, part := range slices.Backward(x.parts) {
		v := part.eval(e, f)
		if !part.info().typ.is(bitsKind) {
			v = e.convert(v, target{bitType, "a bit", x.node})
		}
		for i := range partWidth(part) {
			bits = append(bits, bitOf(v, i))
		}
	}
	return newBits(bits)
}

// sliceExpr is x{7-4}.
type sliceExpr struct {
	static
	of   expr
	bits []int
}

func (x *sliceExpr) eval(e *evaluator, f *frame) value {
	v := x.of.eval(e, f)
	e.spendOnBits(len(x.bits))
	if bits, ok := v.(*bitsValue); ok && bits.bits == nil && len(x.bits) <= wordBits {
		var known uint64
		for i, position := range x.bits {
			known |= bits.known >> position & 1 << i
		}
		return packedBits(len(x.bits), known)
	}
	return bitsFrom(len(x.bits), func(i int) value { return bitOf(v, x.bits[i]) })
}

// selectExpr is x.field.
type selectExpr struct {
	static
	of   expr
	sym  *symbol
	node syntax.Node
}

func (x *selectExpr) eval(e *evaluator, f *frame) value {
	of := x.of.eval(e, f)
	if r, ok := of.(*Record); ok {
		if v := e.field(r, x.sym); v != nil && isConcrete(v) {
			return v
		}
	}
	return e.newResidual(x.node, x.typ, "", "", "."+x.sym.name, of)
}

// instanceExpr is Class<arguments> as a value. Equal arguments give the same record.
type instanceExpr struct {
	static
	call
}

func (x *instanceExpr) eval(e *evaluator, f *frame) value {
	base, closed := len(e.stack), true
	defer func() { e.stack = e.stack[:base] }()
	for _, arg := range x.args {
		var v value
		if arg != nil {
			if v = arg.eval(e, f); isUnknown(v) {
				return v
			}
			closed = closed && !summaryOf(v).hasField
		}
		e.stack = append(e.stack, v)
	}
	args := e.stack[base:]
	if !closed {
		return e.newResidual(x.node, x.typ, x.class.name+"<", ", ", ">", slices.DeleteFunc(args, func(v value) bool { return v == nil })...)
	}
	key := e.hashAll(mix(1, uint64(x.class.index)), args) //nolint:gosec // an index is not negative
	for ; e.instances[key] != nil; key++ {
		if r := e.instances[key]; r.body == x.body && r.frames.hasArguments(args) {
			r.isSpeculative = r.isSpeculative && e.quiet > 0
			return r
		}
	}
	r, why := e.newRecord(x.node, x.body, e.top)
	if why != nil {
		return why
	}
	r.anonymous, r.instance, r.index = true, &x.call, max(f.clock, e.clock)-1
	if r.isSpeculative = e.quiet > 0; f.record != nil {
		r.index = f.clock - 1
	}
	r.frames = e.newFrame(&x.body.owner, e.top, r, r.index+1)
	r.frames.vars = e.valueSlab.take(max(x.body.size, len(args)))
	copy(r.frames.vars, args)
	e.instances[key], e.inline = r, append(e.inline, r)
	return r
}

func (f *frame) hasArguments(args []value) bool {
	for i, arg := range args {
		if (arg == nil) != (f.record.instance.args[i] == nil) || arg != nil && !identical(arg, f.vars[i]) {
			return false
		}
	}
	return true
}
