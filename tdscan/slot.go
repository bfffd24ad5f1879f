package tdscan

// slot is what a body knows of one field.
type slot struct {
	sym       *symbol
	decl      *setter // the first declaration, which fixes the type
	own       *setter // the body's last setter
	parent    *call   // the last parent that has the field
	inherited *slot   // and its slot there
	origin    *setter // the setter that decides the value, if it gives a constant
}

var noSlot = &slot{}

// absent returns the slot of all the bodies that lack the field.
func (s *symbol) absent() *slot {
	if s.noSlot == nil {
		s.noSlot = &slot{sym: s}
	}
	return s.noSlot
}

func (b *body) slot(sym *symbol) *slot {
	if !sym.isField || b.lacks&sym.mask() != 0 {
		return noSlot
	}
	s := b.slots.get(sym)
	if s == nil {
		if found := b.findSlot(sym); found.decl != nil {
			s = new(found)
		} else {
			s = sym.absent()
		}
		if b.state == bound {
			b.slots = b.slots.with(s)
		}
	}
	return s
}

func (b *body) findSlot(sym *symbol) slot {
	s := slot{sym: sym, own: b.last.find(sym)}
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
	entries []*slot // a power of two of them, at most half used
	used    int
}

func (t *slotTable) entry(sym *symbol) **slot {
	for i := int(sym.id); ; i++ {
		if entry := &t.entries[i&(len(t.entries)-1)]; *entry == nil || (*entry).sym == sym {
			return entry
		}
	}
}

func (t *slotTable) get(sym *symbol) *slot {
	if t == nil {
		return nil
	}
	return *t.entry(sym)
}

func (t *slotTable) with(s *slot) *slotTable {
	switch {
	case t == nil:
		t = &slotTable{entries: make([]*slot, 16)}
	case 2*t.used >= len(t.entries):
		old := t.entries
		t.entries = make([]*slot, 2*len(old))
		for _, entry := range old {
			if entry != nil {
				*t.entry(entry.sym) = entry
			}
		}
	}
	*t.entry(s.sym) = s
	t.used++
	return t
}
