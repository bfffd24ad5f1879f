package tdscan

import (
	"hash/maphash"

	"backendlint/internal/source"
)

// Statement returns the whole definition of c.
func (c *Class) Statement() source.Span {
	if c == nil {
		return source.Span{}
	}
	return c.body.node.Span()
}

// Statement returns the def that made r, or the instance as it is written.
func (r *Record) Statement() source.Span {
	if r.instance != nil {
		return r.instance.node.Span()
	}
	return r.body.node.Span()
}

// Family is equal for records that the same def made through the same defms, so that they differ
// only in the turn of a foreach. It is valid within one Set.
func (r *Record) Family() uint64 {
	family := maphash.Comparable(r.e.seed, r.body)
	for x := r.via; x != nil; x = x.outer {
		family = mix(family, maphash.Comparable(r.e.seed, x.node))
	}
	return family
}

// HasFieldKeyword reports whether a field is declared as `field bits<4> rd`.
func (r *Record) HasFieldKeyword(field string) bool {
	r.e.lock()
	defer r.e.mu.Unlock()
	r.e.ready(r)
	decl := r.declOf(r.e.symbol(field))
	return decl != nil && decl.hasFieldKeyword()
}
