package tdscan

// slot is what a body knows of one field.
type slot struct {
	decl      *setter // the first declaration, which fixes the type
	own       *setter // the body's last setter
	parent    *call   // the last parent that has the field
	inherited *slot   // and its slot there
	origin    *setter // the setter that decides the value, if it gives a constant
}

var noSlot = &slot{}

func (b *body) slot(sym *symbol) *slot {
	if !sym.isField {
		return noSlot
	}
	s := b.slots.get(sym)
	if s == nil {
		s = noSlot
		if found := b.findSlot(sym); found.decl != nil {
			s = new(found)
		}
		if b.state == bound {
			b.slots = b.slots.with(sym, s)
		}
	}
	return s
}

func (b *body) findSlot(sym *symbol) slot {
	s := slot{own: b.last.find(sym)}
	for i := range b.visible {
		if inherited := b.parents[i].body.slot(sym); inherited.decl != nil {
			if s.decl == nil {
				s.decl = inherited.decl
			}
			s.parent, s.inherited, s.origin = &b.parents[i], inherited, inherited.origin
		}
	}
	if s.own == nil {
		return s
	}
	s.origin = nil
	if _, isConstant := s.own.value.(*constant); isConstant && !s.own.isPartial() {
		s.origin = s.own
	}
	for own := s.own; own != nil && s.inherited == nil; own = own.prev.find(sym) {
		if own.isDecl {
			s.decl = own
		}
	}
	return s
}

// slotTable is a hash table with open addressing. Reading fields does little else than look in
// one, and a map takes three times as long.
type slotTable struct {
	entries []slotEntry // a power of two of them, at most half used
	used    int
}

type slotEntry struct {
	sym  *symbol
	slot *slot
}

func (t *slotTable) entry(sym *symbol) *slotEntry {
	for i := sym.id; ; i++ {
		if entry := &t.entries[i&(len(t.entries)-1)]; entry.sym == sym || entry.sym == nil {
			return entry
		}
	}
}

func (t *slotTable) get(sym *symbol) *slot {
	if t == nil {
		return nil
	}
	return t.entry(sym).slot
}

func (t *slotTable) with(sym *symbol, s *slot) *slotTable {
	switch {
	case t == nil:
		t = &slotTable{entries: make([]slotEntry, 16)}
	case 2*t.used >= len(t.entries):
		old := t.entries
		t.entries = make([]slotEntry, 2*len(old))
		for _, entry := range old {
			if entry.sym != nil {
				*t.entry(entry.sym) = entry
			}
		}
	}
	*t.entry(sym) = slotEntry{sym, s}
	t.used++
	return t
}
