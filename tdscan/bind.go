package tdscan

import (
	"fmt"
	"slices"

	"backendlint/tdscan/syntax"
)

// bind resolves the names in a value and checks its types.
func (e *evaluator) bind(n syntax.Node, s *scope) expr {
	switch n.Kind() {
	case syntax.Ident:
		return e.bindIdent(n, s)
	case syntax.Int:
		number, digits := n.Int()
		if digits > 0 {
			return e.constant(e.convertInt(intValue(number), target{typ: e.bitsType(digits), value: n}), nil)
		}
		return e.integer(number)
	case syntax.String, syntax.Strings, syntax.Code:
		return e.constant(&stringValue{n.Content(), n.Kind() == syntax.Code}, nil)
	case syntax.List:
		return e.bindList(n, s)
	case syntax.Dag:
		return e.bindDag(n, s)
	case syntax.Bits:
		return e.bindBits(n, s)
	case syntax.Ref:
		return e.bindInstance(n, s)
	case syntax.Bang:
		return e.bindBang(n, s)
	case syntax.Slice:
		return e.bindSlice(n, s)
	case syntax.Index:
		return e.bindIndex(n, s)
	case syntax.Select:
		return e.bindSelect(n, s)
	case syntax.Paste:
		return e.bindPaste(n, e.bind(n.First(), s), s)
	}
	return unsetConstant
}

func (e *evaluator) integer(number int64) *constant {
	c := e.integers[number]
	if c == nil {
		c = e.constant(intValue(number), nil)
		e.integers[number] = c
	}
	return c
}

func (e *evaluator) failed(why value) expr { return &constant{value: why} }

func (e *evaluator) wrongType(s *scope, at syntax.Node, message, tblgen string) expr {
	return e.failed(e.mistake(s, at, Problem{Kind: TypeMismatch, Subject: clip(at.Text()), Message: message, Tblgen: tblgen}))
}

func isFailed(x expr) bool {
	c, ok := x.(*constant)
	return ok && isUnknown(c.value)
}

// bindName is bind for the name of a record and the right side of `#`, where a word that is no
// local variable stands for itself.
func (e *evaluator) bindName(n syntax.Node, s *scope) expr {
	switch n.Kind() {
	case syntax.Paste:
		return e.bindPaste(n, e.bindName(n.First(), s), s)
	case syntax.Ident:
		if sym := e.symbols[n.Text()]; sym != nil {
			if x := e.local(s, sym); x != nil {
				return x
			}
		}
		if n.Text() == "NAME" && s.body != nil && !e.dialect.resolvesLate {
			return theRecordName
		}
		return e.constant(newString(n.Text()), nil)
	}
	return e.bind(n, s)
}

func (e *evaluator) bindIdent(n syntax.Node, s *scope) expr {
	sym := e.symbol(n.Text())
	if x := e.local(s, sym); x != nil {
		return x
	}
	if sym.def == nil {
		if r := e.defs[sym.name]; r != nil {
			sym.def = e.constant(r, nil)
		}
	}
	switch {
	case sym.def != nil:
		return sym.def
	case sym.global != nil:
		return sym.global
	case sym.name == "true" || sym.name == "false":
		e.noteUse(s, sym.name, n.Span())
		return e.integer(map[bool]int64{true: 1}[sym.name == "true"])
	case sym.name == "NAME" && s.body != nil && !e.dialect.resolvesLate: // it was a field of every record
		return theRecordName
	}
	return e.failed(e.undefinedName(s, n))
}

// common returns the type that holds all of xs. If there is none, it returns what to use in their place.
func (e *evaluator) common(s *scope, xs []expr, nodes []syntax.Node, tblgen string) (*typ, expr) {
	var t *typ
	for i, x := range xs {
		if isFailed(x) {
			return nil, e.failed(x.eval(e, nil))
		}
		joined, ok := join(t, x.info().typ)
		if !ok {
			return nil, e.wrongType(s, nodes[i], fmt.Sprintf("%s is %s, but what comes before it is %s", clip(nodes[i].Text()), x.info().typ, t),
				tblgen)
		}
		t = joined
	}
	return t, nil
}

func (e *evaluator) bindAll(nodes []syntax.Node, s *scope) []expr {
	xs := e.exprSlab.take(len(nodes))
	for i, n := range nodes {
		xs[i] = e.bind(n, s)
	}
	return xs
}

func siblings(into []syntax.Node, first syntax.Node) []syntax.Node {
	for n := first; n.OK(); n = n.Next() {
		into = append(into, n)
	}
	return into
}

func (e *evaluator) bindList(n syntax.Node, s *scope) expr {
	nodes := siblings(make([]syntax.Node, 0, 8), n.First())
	var given *typ
	if last := len(nodes) - 1; last >= 0 && nodes[last].Kind().IsType() {
		nodes, given = nodes[:last], e.bindType(nodes[last], s)
	}
	base := len(e.pending)
	defer func() { e.pending = e.pending[:base] }()
	for _, element := range nodes {
		x := e.bind(element, s)
		e.pending = append(e.pending, x)
	}
	elements := e.pending[base:]
	t, failed := e.common(s, elements, nodes, "Incompatible types in list elements")
	switch {
	case failed != nil:
		return failed
	case !t.fits(given):
		return e.wrongType(s, n, fmt.Sprintf("the elements of this list are %s, not %s", t, given), "Incompatible types in list elements")
	case given != nil:
		t = given
	}
	if areConstant(elements) {
		return e.constant(e.newList(n, e.evalAll(elements, e.top)), listOf(t))
	}
	return &listExpr{staticOf(listOf(t), elements), e.keep(elements), n}
}

// keep copies pending expressions. Most dags and lists are constants, which need only their values.
func (e *evaluator) keep(pending []expr) []expr {
	return append(e.exprSlab.take(len(pending))[:0], pending...)
}

func (e *evaluator) bindDag(n syntax.Node, s *scope) expr {
	base := len(e.pending)
	var names []string
	for i, part := 0, n.First(); part.OK(); i, part = i+1, part.Next() {
		value := part
		if part.Kind() == syntax.Named {
			if names == nil {
				names = make([]string, n.Len())
			}
			value, names[i] = part.First(), part.Child(1).Content()
		}
		x := e.bind(value, s)
		e.pending = append(e.pending, x)
	}
	parts := e.pending[base:]
	e.pending = e.pending[:base]
	if areConstant(parts) {
		x := dagExpr{parts: parts, names: names, node: n}
		return e.constant(x.eval(e, e.top), dagType)
	}
	return &dagExpr{staticOf(dagType, parts), e.keep(parts), names, n}
}

func (e *evaluator) bindBits(n syntax.Node, s *scope) expr {
	nodes := siblings(nil, n.First())
	parts, width := e.bindAll(nodes, s), 0
	for i, part := range parts {
		if isFailed(part) {
			return part
		}
		if t := part.info().typ; !t.mayBe(numberKinds) {
			return e.wrongType(s, nodes[i], fmt.Sprintf("%s is %s, so it cannot be a bit", clip(nodes[i].Text()), t), "Element #")
		}
		width += partWidth(part)
	}
	if width > MaxBits {
		return e.failed(e.overLimit(n, "the number of bits", MaxBits))
	}
	return e.fold(&bitsExpr{staticOf(e.bitsType(width), parts), parts, n}, parts...)
}

func (e *evaluator) bindInstance(n syntax.Node, s *scope) expr {
	class := e.class(n.First().Text())
	if class == nil {
		return e.failed(e.undefinedClass(s, n.First(), false))
	}
	x := &instanceExpr{call: call{node: n, class: class, body: class.body}}
	e.bindBody(x.body)
	e.bindArguments(&x.call, &x.body.template, s, argumentChecks{e.dialect.typesArguments, e.dialect.countsInstanceArguments})
	if x.static = staticOf(class.typ, x.args); x.body.state != bound {
		return x
	}
	return e.fold(x, x.args...)
}

// bindRangeEnds calls each for both ends of every piece of a list of ranges, which must be constants.
func (e *evaluator) bindRangeEnds(group syntax.Node, s *scope, each func(from, to int64) *unknown) *unknown {
	end := func(n syntax.Node) (int64, *unknown) {
		c, isConstant := e.bind(n, s).(*constant)
		if isConstant {
			if why, failed := c.value.(*unknown); failed {
				return 0, why
			}
			if number, ok := asInt(c.value); ok && number >= 0 {
				return number, nil
			}
		}
		return 0, e.mistake(s, n, Problem{
			Kind: BadValue, Subject: clip(n.Text()), Tblgen: "expected integer or bitrange",
			Message: "a range needs constant integers that are not negative, and " + clip(n.Text()) + " is not one",
		})
	}
	for piece := range group.Children() {
		first, last := piece, piece
		if piece.Kind() == syntax.Range {
			first, last = piece.First(), piece.Child(1)
		}
		from, why := end(first)
		to := from
		if why == nil && last != first {
			to, why = end(last)
		}
		if why == nil {
			why = each(from, to)
		}
		if why != nil {
			return why
		}
	}
	return nil
}

func appendRange[T ~int | ~int64](list []T, from, to T) []T {
	step := T(1)
	if from > to {
		step = -1
	}
	for list = slices.Grow(list, int((to-from)*step)+1); from != to; from += step {
		list = append(list, from)
	}
	return append(list, to)
}

// bindBitRanges returns the positions in x{...}, the one written last first.
func (e *evaluator) bindBitRanges(group syntax.Node, s *scope) ([]int, *unknown) {
	var bits []int
	why := e.bindRangeEnds(group, s, func(from, to int64) *unknown {
		if max(from, to) >= MaxBits || len(bits) >= MaxBits {
			return e.overLimit(group, "the number of bits", MaxBits)
		}
		bits = appendRange(bits, int(from), int(to))
		return nil
	})
	if why != nil {
		return nil, why
	}
	slices.Reverse(bits)
	return bits, nil
}

func (e *evaluator) bindSlice(n syntax.Node, s *scope) expr {
	of := e.bind(n.First(), s)
	bits, why := e.bindBitRanges(n.Child(1), s)
	if why != nil {
		return e.failed(why)
	}
	const tblgen = "Invalid bit range for value"
	switch t := of.info().typ; {
	case !t.mayBe(numberKinds):
		return e.wrongType(s, n, fmt.Sprintf("%s is %s, so it has no bits", clip(n.First().Text()), t), tblgen)
	case t.is(bitsKind) && slices.Max(bits) >= t.width, t == bitType && slices.Max(bits) > 0:
		return e.wrongType(s, n, fmt.Sprintf("%s is %s, so it has no bit %d", clip(n.First().Text()), t, slices.Max(bits)), tblgen)
	}
	return e.fold(&sliceExpr{static{e.bitsType(len(bits)), of.info().usesName}, of, bits}, of)
}

// bindIndex turns x[a, b...c] into a pick from x by a list of indexes.
func (e *evaluator) bindIndex(n syntax.Node, s *scope) expr {
	of, group := e.bind(n.First(), s), n.Child(1)
	t := of.info().typ
	if !t.mayBe(listKind) {
		return e.wrongType(s, n, fmt.Sprintf("%s is %s, so it has no elements", clip(n.First().Text()), t),
			"Type '"+t.String()+"' is invalid for list subscript")
	}
	args := []expr{of}
	for piece := range group.Children() {
		if piece.Kind() == syntax.Range {
			args = append(args, e.operate(closedRange, piece, intType.list, e.bind(piece.First(), s), e.bind(piece.Child(1), s)))
		} else {
			args = append(args, e.bind(piece, s))
		}
	}
	if len(args) == 2 && !group.Has(syntax.Comma) && !args[1].info().typ.is(listKind) {
		return e.operate(listElement, n, t.elementType(), args...)
	}
	return e.operate(listSlice, n, t, args...)
}

func (e *evaluator) bindSelect(n syntax.Node, s *scope) expr {
	of, sym := e.bind(n.First(), s), e.symbol(n.Child(1).Text())
	x := &selectExpr{static{usesName: of.info().usesName}, of, sym, n}
	t := of.info().typ
	if isFailed(of) {
		return of
	}
	if t == nil {
		return x
	}
	var holders []fieldHolder
	if c, ok := of.(*constant); ok {
		if r, ok := c.value.(*Record); ok {
			e.ready(r)
			if decl := r.declOf(sym); decl != nil {
				if x.typ = decl.typ; !r.isReady {
					return x
				}
				return e.fold(x)
			}
			holders = append(holders, r)
		}
	}
	for _, class := range t.classes {
		e.bindBody(class.body)
		if decl := class.body.slot(sym).decl; decl != nil {
			x.typ = decl.typ
			return x
		}
		holders = append(holders, class.body)
	}
	if slices.ContainsFunc(holders, fieldHolder.isOpaque) {
		return e.failed(unreadable)
	}
	return e.failed(e.mistake(s, n.Child(1), Problem{
		Kind: UnknownField, Subject: sym.name, Tblgen: "Cannot access field '" + sym.name + "' of value",
		Message: fmt.Sprintf("%s is %s, which has no field %s", clip(n.First().Text()), t, sym.name),
		Suggestion: e.suggest(sym.name, e.symbolsWhere(func(other *symbol) bool {
			return slices.ContainsFunc(holders, func(h fieldHolder) bool { return h.hasField(other) })
		})),
	}))
}

func (e *evaluator) bindPaste(n syntax.Node, left expr, s *scope) expr {
	rest := n.Child(1)
	if isFailed(left) {
		return left
	}
	if t := left.info().typ; t.is(listKind) {
		if rest.Kind() == syntax.Empty {
			return left
		}
		right := e.bind(rest, s)
		if joined, ok := join(t, right.info().typ); ok {
			t = joined
		}
		return e.operate(operators["!listconcat"], n, t, left, right)
	}
	parts := []expr{left}
	if rest.Kind() != syntax.Empty {
		right := e.bindName(rest, s)
		if inner, ok := right.(*operation); ok && inner.operator == paste {
			parts = append(parts, inner.args...)
		} else {
			parts = append(parts, right)
		}
	}
	return e.operate(paste, n, stringType, parts...)
}
