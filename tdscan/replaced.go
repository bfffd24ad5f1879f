package tdscan

import "backendlint/internal/source"

// Replacement is a value that is written for a field, and that a later let takes away.
type Replacement struct {
	Lost Value
	// At is where the lost value is assigned, and Written where it is really written, as for Assignment.Sources.
	At, Written source.Span
	By          source.Span
	// IsOverride says that this is the ordinary way to change what a class says: in the body of a subclass or a def.
	IsOverride bool
	// IsInherited says that the lost value comes from a base of the record's classes, and not from one that it names itself.
	IsInherited bool
}

// Replaced returns the last value that the field would have had but for the let that sets all of it.
func (r *Record) Replaced(field string) (Replacement, bool) {
	e := r.e
	e.lock()
	defer e.mu.Unlock()
	sym := e.symbol(field)
	if e.ready(r) != nil || !r.hasField(sym) {
		return Replacement{}, false
	}
	layers, decl := r.layersOf(sym, make([]layer, 0, 4))
	patches := e.collectThrough(make([]patch, 0, 4), r, sym, layers, 2)
	if len(patches) != 2 || patches[0].isDecl || patches[0].isPartial() || patches[1].isPartial() || patches[1].value == nil {
		return Replacement{}, false
	}
	by, lost := patches[0], patches[1]
	isEnclosing := func(p patch) bool { return !r.bodyOf(p.frame).node.Span().Contains(p.node.Span()) }
	found := Replacement{
		At: lost.node.Span(), Written: lost.valueNode().Span(), By: by.node.Span(),
		IsOverride: by.frame != lost.frame && !isEnclosing(by), IsInherited: lost.frame.call != nil && lost.frame.caller.call != nil,
	}
	if spans := sources(lost.value, lost.frame); len(spans) > 0 {
		found.Written = spans[len(spans)-1]
	}
	found.Lost = Value{e, e.fieldValue(lost.value.eval(e, lost.frame), target{decl.typ, sym.name, lost.valueNode()})}
	return found, true
}
