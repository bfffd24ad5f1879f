package encoding

import (
	"cmp"
	"slices"

	"backendlint/tdscan"
)

// Table is the encodings among which a decoder chooses: those of one DecoderNamespace, HwMode and size.
type Table struct {
	Namespace string
	Mode      *tdscan.Record // nil if no encoding of the table depends on one
	Size      int            // in bytes; 0 for variable lengths, and for records that state none
	Encodings []*Encoding
}

// Tables sorts the encodings that keep accepts into tables, in order of first definition.
func (s *Set) Tables(keep func(*Encoding) bool) []*Table {
	type key struct {
		namespace string
		size      int
	}
	var keys []key
	members := map[key][]*Encoding{}
	for _, e := range s.All {
		if !keep(e) {
			continue
		}
		k := key{e.DecoderNamespace(), e.Size()}
		if e.IsVariableLength {
			k.size = 0
		}
		if members[k] == nil {
			keys = append(keys, k)
		}
		members[k] = append(members[k], e)
	}
	var tables []*Table
	for _, k := range keys {
		var modes []*tdscan.Record
		for _, e := range members[k] {
			if e.Mode != nil && !slices.Contains(modes, e.Mode) {
				modes = append(modes, e.Mode)
			}
		}
		if modes == nil {
			tables = append(tables, &Table{k.namespace, nil, k.size, members[k]})
		}
		for _, mode := range modes {
			inMode := slices.DeleteFunc(slices.Clone(members[k]), func(e *Encoding) bool { return e.Mode != nil && e.Mode != mode })
			tables = append(tables, &Table{k.namespace, mode, k.size, inMode})
		}
	}
	return tables
}

// Mandatory returns the bits that the decoder tests: the fixed ones within Size, but for those of SoftFail.
func (e *Encoding) Mandatory() Bits { return e.mandatory }

// Conflicts returns the groups that -gen-disassembler would print as a Decoding Conflict, each in order of definition.
func (s *Set) Conflicts() [][]*Encoding { return s.conflicts() }

// candidate is an encoding as the decoder's generator sees it.
type candidate struct {
	*Encoding
	mandatory Bits
	length    int
}

func (t *Table) candidates() []*candidate {
	store, all := make([]candidate, len(t.Encodings)), make([]*candidate, len(t.Encodings))
	for i, e := range t.Encodings {
		store[i], all[i] = candidate{e, e.Mandatory(), e.Length()}, &store[i]
	}
	return all
}

func (s *Set) findConflicts() [][]*Encoding {
	var conflicts [][]*Encoding
	var choose func(group []*candidate, tested Bits)
	choose = func(group []*candidate, tested Bits) {
		if len(group) < 2 {
			return
		}
		filter := bestFilter(group, tested)
		if filter.IsEmpty() {
			conflict := make([]*Encoding, len(group))
			for i, c := range group {
				conflict[i] = c.Encoding
			}
			conflicts = append(conflicts, conflict)
			return
		}
		byValue, rest := split(group, filter)
		for _, part := range byValue {
			choose(part, tested.Or(filter))
		}
		choose(rest, tested)
	}
	for _, table := range s.Tables((*Encoding).IsDecoded) {
		choose(table.candidates(), Bits{})
	}
	return conflicts
}

// fixedBits returns the untested bits that all of a group fix, and those that any does, within the shortest.
func fixedBits(group []*candidate, tested Bits) (byAll, byAny Bits) {
	length := MaxWidth
	byAll = Range(0, length)
	for _, c := range group {
		byAll, byAny, length = byAll.And(c.mandatory), byAny.Or(c.mandatory), min(length, c.length)
	}
	return byAll.AndNot(tested), byAny.And(Range(0, length)).AndNot(tested)
}

// bestFilter returns the bits that LLVM's FilterChooser tests next, or none if it gives up.
func bestFilter(group []*candidate, tested Bits) Bits {
	best, mixed := fixedBits(group, tested)
	if !best.IsEmpty() { // LLVM takes these run by run, which ends in the same groups
		return best
	}
	mostValues := 0
	for low, width := range mixed.Runs() {
		if byValue, _ := split(group, Range(low, width)); len(byValue) > mostValues {
			best, mostValues = Range(low, width), len(byValue)
		}
	}
	if mostValues > 0 || len(group) != 3 {
		return best
	}
	// For three alone, it tries the first run that one of them fixes.
	inOrder := slices.SortedStableFunc(slices.Values(group), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.Name(), b.Name()))
	})
	for _, c := range inOrder {
		for low, width := range c.mandatory.And(mixed).Runs() {
			return Range(low, width)
		}
	}
	return Bits{}
}

// split groups the candidates that fix all the bits of filter by their value there, and returns the rest apart.
func split(group []*candidate, filter Bits) (byValue [][]*candidate, rest []*candidate) {
	index := map[Bits]int{}
	for _, c := range group {
		if c.mandatory.And(filter) != filter {
			rest = append(rest, c)
			continue
		}
		i, ok := index[c.Value.And(filter)]
		if !ok {
			i, index[c.Value.And(filter)], byValue = len(byValue), len(byValue), append(byValue, nil)
		}
		byValue[i] = append(byValue[i], c)
	}
	return byValue, rest
}

// Overlaps calls visit with each two encodings of the table that some word matches both of, the earlier first.
func (t *Table) Overlaps(visit func(earlier, later *Encoding)) {
	var search func(group []*candidate, tested Bits)
	search = func(group []*candidate, tested Bits) {
		if len(group) < 2 {
			return
		}
		if common, _ := fixedBits(group, tested); !common.IsEmpty() {
			byValue, _ := split(group, common)
			for _, part := range byValue {
				search(part, tested.Or(common))
			}
			return
		}
		for i, later := range group {
			for _, earlier := range group[:i] {
				if earlier.Value.Xor(later.Value).And(earlier.mandatory).And(later.mandatory).IsEmpty() {
					visit(earlier.Encoding, later.Encoding)
				}
			}
		}
	}
	search(t.candidates(), Bits{})
}
