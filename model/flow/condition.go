package flow

import (
	"iter"
	"slices"

	"backendlint/cppscan"
)

// Condition is one thing that must hold for code to run, with those around it. A nil *Condition always holds.
type Condition struct {
	// Node is the test, the Switch, the loop, or the statement that some paths left early.
	Node *cppscan.Node
	// Subject is one of Values if In, and else none of them. `if (X)` gives: X is not in {0}.
	// Subject is nil when nothing is known but that the code may not run.
	Subject *Value
	Values  Values
	Outer   *Condition
	In      bool
	// Assumed says that every other way aborts, as after an assertion.
	Assumed bool

	depth int32
	// These are Bloom filters of the subjects, and of those with In. They hold Outer's too.
	ids, confined uint64
}

func (c *Condition) and(inner Condition) *Condition {
	inner.Outer, inner.depth, inner.ids, inner.confined = c, 1, 0, 0
	if c != nil {
		inner.depth, inner.ids, inner.confined = c.depth+1, c.ids, c.confined
	}
	if inner.Subject != nil {
		if inner.ids |= bloom(inner.Subject); inner.In {
			inner.confined |= bloom(inner.Subject)
		}
	}
	return &inner
}

func bloom(subject *Value) uint64 { return 1 << (subject.id % 64) }

// All yields the conditions, the innermost first.
func (c *Condition) All() iter.Seq[*Condition] { return c.Since(nil) }

// Since is All for those that do not hold at earlier already.
func (c *Condition) Since(earlier *Condition) iter.Seq[*Condition] {
	return func(yield func(*Condition) bool) {
		for at, common := c, commonTo(c, earlier); at != common && yield(at); {
			at = at.Outer
		}
	}
}

// IsSure reports whether the code runs on every path that does not abort.
func (c *Condition) IsSure() bool { return c.IsSureAfter(nil) }

// IsSureAfter is IsSure for the paths on which earlier holds.
func (c *Condition) IsSureAfter(earlier *Condition) bool {
	for inner := range c.Since(earlier) {
		if !inner.Assumed && !earlier.implies(inner) {
			return false
		}
	}
	return true
}

func (c *Condition) implies(other *Condition) bool {
	holds, known := c.Decides(other)
	return holds && known
}

// And returns what holds when both c and other do.
func (c *Condition) And(other *Condition) *Condition {
	common := commonTo(c, other)
	if common == c {
		return other
	}
	return c.repeating(other, common, false)
}

// Assuming returns c with one more condition, without those around it, or with its opposite.
func (c *Condition) Assuming(one *Condition, holds bool) *Condition {
	return c.and(Condition{Node: one.Node, Subject: one.Subject, In: one.In == holds, Values: one.Values})
}

// Decides says whether one condition, without those around it, holds whenever c does, or never.
func (c *Condition) Decides(one *Condition) (holds, known bool) {
	if one.Subject == nil {
		return false, false
	}
	in, known := c.decides(one.Subject, one.Values)
	return in == one.In, known
}

// IsLoop reports whether this very condition is that of a loop which was not unrolled.
func (c *Condition) IsLoop() bool {
	return c.Subject == nil && c.Node.IsLoop()
}

// Truth returns what the condition says of its subject, if it is a test such as `if (X)` or `if (!X)`.
func (c *Condition) Truth() (truth, ok bool) {
	n, isInt := c.Values.Int()
	return !c.In, c.Subject != nil && isInt && n == 0
}

// Allows returns the constants to which the conditions confine a subject, or nil if they do not. The caller must not change them.
func (c *Condition) Allows(isSubject func(*Value) bool) Values {
	for confining := c; confining != nil; confining = confining.Outer {
		if confining.In && confining.Subject != nil && isSubject(confining.Subject) {
			return c.leaves(confining, isSubject)
		}
	}
	return nil
}

// allows is Allows for one Opaque subject.
func (c *Condition) allows(subject *Value) Values {
	for confining := c; confining != nil && confining.confined&bloom(subject) != 0; confining = confining.Outer {
		if confining.In && confining.Subject != nil && subject.Same(confining.Subject) {
			return c.leaves(confining, subject.Same)
		}
	}
	return nil
}

// leaves returns those Values of an outer condition that the ones inside it do not rule out.
func (c *Condition) leaves(outer *Condition, isSubject func(*Value) bool) Values {
	left := outer.Values
	for ; c != outer; c = c.Outer {
		if c.Subject == nil || !isSubject(c.Subject) || !slices.ContainsFunc(left, c.Values.Has) {
			continue
		}
		if len(left) == len(outer.Values) {
			left = slices.Clone(left)
		}
		left = slices.DeleteFunc(left, c.Values.Has)
	}
	return slices.Clip(left)
}

// Excludes reports whether c and other cannot both hold.
func (c *Condition) Excludes(other *Condition) bool {
	if c == nil || other == nil || c.ids&other.ids == 0 {
		return false
	}
	for inner := range other.Since(c) {
		if inner.Subject != nil {
			if in, known := c.decides(inner.Subject, inner.Values); known && in != inner.In {
				return true
			}
		}
	}
	return false
}

func (c *Condition) mayConcern(v *Value) bool {
	return c != nil && v.id != 0 && c.ids&bloom(v) != 0
}

// decides says whether an Opaque subject is one of the values.
func (c *Condition) decides(subject *Value, values Values) (in, known bool) {
	if !c.mayConcern(subject) {
		return false, false
	}
	if allowed := c.allows(subject); allowed != nil {
		return allowed.isIn(values)
	}
	return false, !slices.ContainsFunc(values, func(v *Value) bool { return !c.rulesOut(subject, v) })
}

// rulesOut reports whether some condition says that a subject is not v.
func (c *Condition) rulesOut(subject, v *Value) bool {
	for ; c.mayConcern(subject); c = c.Outer {
		if c.Subject != nil && !c.In && c.Subject.Same(subject) && c.Values.Has(v) {
			return true
		}
	}
	return false
}

// isIn says whether all alternatives are among the values, or none is.
func (vs Values) isIn(values Values) (in, known bool) {
	for i, v := range vs {
		one, sure := v.isIn(values)
		if !sure || i > 0 && one != in {
			return false, false
		}
		in = one
	}
	return in, len(vs) > 0
}

func (v *Value) isIn(values Values) (in, known bool) {
	known = true
	for _, other := range values {
		equal, sure := v.equals(other)
		if equal {
			return true, true
		}
		known = known && sure
	}
	return false, known
}

func commonTo(a, b *Condition) *Condition {
	for a != b {
		switch {
		case a == nil || b == nil:
			return nil
		case a.depth >= b.depth:
			a = a.Outer
		default:
			b = b.Outer
		}
	}
	return a
}

// either returns what holds when a or b does. Of `Op == A || Op == B` it keeps that Op is one of the two.
func either(a, b *Condition, at *cppscan.Node) *Condition {
	common := commonTo(a, b)
	if common == a || common == b {
		return common
	}
	for inner := range a.Since(common) {
		if inner.Subject != nil && inner.In && b.mayConcern(inner.Subject) {
			if allowed := b.allows(inner.Subject); allowed != nil {
				others := slices.DeleteFunc(slices.Clone(inner.Values), allowed.Has) // `or` would compare these with each other too
				merged := common.and(Condition{Node: at, Subject: inner.Subject, In: true, Values: slices.Concat(allowed, others)})
				return merged.and(Condition{Node: at})
			}
		}
	}
	return common.and(Condition{Node: at})
}

// repeating returns c with a copy of each condition of more that is inside until. If they are assumed,
// those without a subject say nothing.
func (c *Condition) repeating(more, until *Condition, assumed bool) *Condition {
	if more == until {
		return c
	}
	c = c.repeating(more.Outer, until, assumed)
	if assumed && more.Subject == nil {
		return c
	}
	inner := c.and(*more)
	inner.Assumed = inner.Assumed || assumed
	return inner
}
