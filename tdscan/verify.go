package tdscan

import (
	"fmt"
	"slices"

	"backendlint/tdscan/syntax"
)

// verify computes every field of the user's records, and runs their assertions, for the mistakes that depend on values.
func (e *evaluator) verify() {
	total := 0
	check := func(r *Record) {
		if total += e.steps; total > MaxTotalSteps && e.halted == nil {
			e.halt(r.site(), "the number of evaluation steps for all records", MaxTotalSteps)
		}
		if e.halted != nil {
			return
		}
		e.steps, e.culprit = 0, r.site()
		e.checkDefmLets(r)
		e.checkAsserts(r)
		e.checkFields(r)
		e.dropFrames()
	}
	for _, r := range e.records {
		if r.inUser {
			check(r)
		}
	}
	for i := 0; i < len(e.inline) && !e.ranAway; i++ { // checking may add more
		if r := e.inline[i]; r.InUser() && !r.isSpeculative {
			check(r)
		}
	}
	e.culprit = syntax.Node{}
}

func (e *evaluator) checkDefmLets(r *Record) {
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		e.ready(r)
		for let := x.body.last; let != nil; let = let.prev {
			e.checkLet(x.body.scope, r, let, r.declOf(let.sym))
		}
	}
}

func (e *evaluator) checkAsserts(r *Record) {
	if e.ready(r) != nil {
		return
	}
	var check func(b *body, f *frame)
	check = func(b *body, f *frame) {
		for i := range b.visible {
			if parent := &b.parents[i]; parent.body.hasAsserts {
				check(parent.body, e.parentFrame(f, parent))
			}
		}
		for _, assertion := range b.asserts {
			assertion.run(e, f, nil)
		}
	}
	if r.body.hasAsserts {
		check(r.body, e.bodyFrame(r, r.body, r.env))
	}
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		if x.body.hasAsserts {
			check(x.body, e.bodyFrame(r, x.body, x.env))
		}
	}
}

func (e *evaluator) checkFields(r *Record) {
	if e.ready(r) != nil {
		return
	}
	check := func(sym *symbol) { e.checkField(r, sym) }
	e.eachComputed(r.body, check)
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		e.eachComputed(x.body, check)
	}
}

// eachComputed visits the fields that b or its parents set to anything but a sound constant.
func (e *evaluator) eachComputed(b *body, visit func(*symbol)) {
	for i := range b.visible {
		parent := b.parents[i].body
		symbols, ok := e.computed[parent]
		if !ok {
			e.eachComputed(parent, func(sym *symbol) {
				if !slices.Contains(symbols, sym) {
					symbols = append(symbols, sym)
				}
			})
			e.computed[parent] = symbols
		}
		for _, sym := range symbols {
			visit(sym)
		}
	}
	for set := b.last; set != nil; set = set.prev {
		c, ok := set.value.(*constant)
		if ok && !b.node.Span().Contains(set.node.Span()) { // an enclosing let, not yet converted
			number, _ := asInt(c.value)
			ok = number == 0 || number == 1
		}
		if !ok || !isConcrete(c.value) {
			visit(set.sym)
		}
	}
}

func (e *evaluator) checkField(r *Record, sym *symbol) {
	e.steps++
	v := e.publish(r, sym)
	if v == nil || isConcrete(v) || r.instance != nil || !e.dialect.resolvesLate || r.declOf(sym).hasFieldKeyword() {
		return
	}
	if bits, ok := v.(*bitsValue); !ok || slices.ContainsFunc(bits.bits, isUnresolvedBit) {
		e.unresolved(r, sym, v)
	}
}

// isUnresolvedBit is false for a bit of another field, which any field may hold.
func isUnresolvedBit(v value) bool {
	bit, ok := v.(*residual)
	return ok && bit.field == "" && (bit.of == nil || bit.of.field == "")
}

func (e *evaluator) unresolved(r *Record, sym *symbol, v value) {
	p := Problem{
		Kind: BadValue, Span: e.where(r, sym), Subject: sym.name,
		Message: fmt.Sprintf("%s of %s cannot be resolved: it stays %s", sym.name, r.label(), brief(v)),
		Tblgen:  fmt.Sprintf("Initializer of '%s' in '%s' could not be fully resolved", sym.name, r.name),
	}
	if o := overflowIn(v); o != nil {
		p.Kind, p.Subject = TypeMismatch, o.Target
		p.Message = fmt.Sprintf("%d does not fit in %s, which has %s", o.Value, o.Target, plural(o.Width, "bit"))
		if e.userFiles[o.Span.File] {
			p.Span = o.Span
		}
		e.overflows = slices.DeleteFunc(e.overflows, func(other *Overflow) bool { return other.Span == o.Span })
	}
	e.report(p)
}

func overflowIn(v value) *Overflow {
	var parts []value
	switch v := v.(type) {
	case *residual:
		switch {
		case v.overflow != nil:
			return v.overflow
		case v.of != nil:
			return overflowIn(v.of)
		}
		parts = v.args
	case *bitsValue:
		parts = v.bits
	case *listValue:
		parts = v.elements
	}
	for _, part := range parts {
		if o := overflowIn(part); o != nil {
			return o
		}
	}
	return nil
}
