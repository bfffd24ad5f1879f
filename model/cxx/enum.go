package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
)

type enumerator struct {
	span      source.Span
	value     int64
	known     bool
	isSynonym bool
}

// Int returns the value of an enumerator, if it can be worked out.
func (o *Object) Int() (int64, bool) {
	e := o.enumerator()
	return e.value, e.known
}

// IsSynonym reports whether an enumerator is defined as another of its enum, as in `Last = X`.
func (o *Object) IsSynonym() bool { return o.enumerator().isSynonym }

func (o *Object) enumerator() enumerator {
	if o == nil || o.Kind != Enumerator || o.Decl == nil {
		return enumerator{}
	}
	return o.asEnumerator.get(func() enumerator { return o.program.resolver().enumeratorsOf(o.Scope)[o.Name] })
}

func (r resolver) enumeratorsOf(enum *Object) map[string]enumerator {
	return enum.enumerators.get(func() map[string]enumerator {
		all, parsed := map[string]enumerator{}, enum.Decl.Enum()
		r, ok := r.deeper()
		next := enumerator{known: true}
		for _, written := range parsed.Enumerators {
			if next.span, next.isSynonym = written.Span, false; written.Value != nil && ok {
				_, next.isSynonym = all[string(written.Value.Text)]
				next.value, next.known = r.constant(written.Value, enum, all)
			} else if parsed.Partial || !ok {
				next.known = false // enumerators that we do not see may stand before it
			}
			all[written.Name] = next
			next.value++
		}
		return all
	})
}

// constant evaluates the value that is written for an enumerator.
func (r resolver) constant(e *cppscan.Node, enum *Object, earlier map[string]enumerator) (int64, bool) {
	switch e = e.Uncast(); e.Kind {
	case cppscan.Name:
		named, ok := earlier[string(e.Text)]
		if o := r.meaningOf(e).first(); !ok && o != nil && o.Kind == Enumerator && o.Decl != nil && o.Scope != enum {
			named = r.enumeratorsOf(o.Scope)[o.Name]
		}
		return named.value, named.known
	case cppscan.Unary:
		if n, ok := r.constant(e.Child(0), enum, earlier); ok {
			return FoldUnary(string(e.Text), n)
		}
	case cppscan.Binary:
		left, ok := r.constant(e.Child(0), enum, earlier)
		if right, alsoOK := r.constant(e.Child(1), enum, earlier); ok && alsoOK {
			return Fold(string(e.Text), left, right)
		}
	}
	return e.Int()
}

// FoldUnary applies +, -, ~ or ! to an integer.
func FoldUnary(operator string, n int64) (int64, bool) {
	switch operator {
	case "-":
		return -n, true
	case "~":
		return ^n, true
	case "!":
		return Fold("==", n, 0)
	}
	return n, operator == "+"
}

// Fold applies a binary operator to two integers, unless that is undefined.
func Fold(operator string, x, y int64) (int64, bool) {
	isShift := y >= 0 && y < 64
	switch {
	case operator == "+":
		return x + y, true
	case operator == "-":
		return x - y, true
	case operator == "*":
		return x * y, true
	case operator == "&":
		return x & y, true
	case operator == "|":
		return x | y, true
	case operator == "^":
		return x ^ y, true
	case operator == "/" && y != 0:
		return x / y, true
	case operator == "%" && y != 0:
		return x % y, true
	case operator == "<<" && isShift:
		return x << y, true
	case operator == ">>" && isShift:
		return x >> y, true
	case operator == "<" && x < y, operator == ">" && x > y, operator == "<=" && x <= y, operator == ">=" && x >= y,
		operator == "==" && x == y, operator == "!=" && x != y, operator == "&&" && x != 0 && y != 0, operator == "||" && x|y != 0:
		return 1, true
	}
	return 0, slices.Contains([]string{"<", ">", "<=", ">=", "==", "!=", "&&", "||"}, operator)
}
