package tdscan

import "sync/atomic"

// The fields that have been computed are kept by column, since a rule reads one field of many records.
// Records whose classes have one root are rows of a block, and a block has a column for each field.
// Only published values may be read without the evaluator's lock.

const blockRows = 16

type block struct {
	columns atomic.Pointer[columnTable]
	rows    int
}

type column struct {
	sym       *symbol
	published atomic.Uint32 // a set of rows
	values    [blockRows]value
}

// What a column holds besides values. It holds nil where nothing was asked yet.
var (
	noSuchField   value = &unknown{"the record has no such field"}
	beingComputed value = &unknown{"the field is being computed"}
)

// columnTable is a hash table with open addressing.
type columnTable struct {
	entries []atomic.Pointer[column] // a power of two of them, at most half used
	used    int
}

func (t *columnTable) entry(sym *symbol) (*atomic.Pointer[column], *column) {
	for i := int(sym.id); ; i++ {
		entry := &t.entries[i&(len(t.entries)-1)]
		if c := entry.Load(); c == nil || c.sym == sym {
			return entry, c
		}
	}
}

func (t *columnTable) add(c *column) {
	entry, _ := t.entry(c.sym)
	entry.Store(c)
	t.used++
}

// place gives r its row, before anything else can see r.
func (e *evaluator) place(r *Record) {
	root := r.body.class
	if root == nil && len(r.body.parents) > 0 {
		root = r.body.parents[0].class
	}
	open := &e.openBlock
	if root != nil {
		open = &root.root.openBlock
	}
	if *open == nil || (*open).rows == blockRows {
		*open = e.blockSlab.new()
	}
	r.block, r.row = *open, uint8((*open).rows) //nolint:gosec // below blockRows
	(*open).rows++
}

// find returns nil if no row has the field yet.
func (b *block) find(sym *symbol) *column {
	table := b.columns.Load()
	if table == nil {
		return nil
	}
	_, c := table.entry(sym)
	return c
}

func (e *evaluator) addColumn(b *block, sym *symbol) *column {
	table := b.columns.Load()
	if table == nil || 2*table.used >= len(table.entries) {
		var old []atomic.Pointer[column]
		if table != nil {
			old = table.entries
		}
		table = &columnTable{entries: make([]atomic.Pointer[column], max(8, 4*len(old)))}
		for i := range old {
			if c := old[i].Load(); c != nil {
				table.add(c)
			}
		}
		b.columns.Store(table)
	}
	c := e.columnSlab.new()
	c.sym = sym
	table.add(c)
	return c
}

// published returns a field that an earlier request has read. It needs no lock.
func (r *Record) published(sym *symbol) (value, bool) {
	c := r.block.find(sym)
	if c == nil || c.published.Load()>>r.row&1 == 0 {
		return nil, false
	}
	if v := c.values[r.row]; v != noSuchField {
		return v, true
	}
	return nil, true
}

// publish is field, for when no other is being computed. What it returns never changes again.
func (e *evaluator) publish(r *Record, sym *symbol) value {
	c := r.block.find(sym)
	v := e.fieldIn(c, r, sym)
	if c == nil {
		if c = r.block.find(sym); c == nil {
			c = e.addColumn(r.block, sym)
		}
	}
	if c.published.Load()>>r.row&1 == 0 {
		if c.values[r.row] = v; v == nil {
			c.values[r.row] = noSuchField
		}
		c.published.Or(1 << r.row)
	}
	return v
}
