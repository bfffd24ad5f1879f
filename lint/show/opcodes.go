package show

import (
	"cmp"
	"maps"
	"slices"

	"backendlint/model/encoding"
)

// Table is the opcode map of the instructions among which a decoder chooses.
type Table struct {
	Namespace string `json:"namespace,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Size      int    `json:"size"` // in bytes; 0 if it varies or is not stated
	// Bits is the positions that every instruction of the table fixes, as "31-24". Read from the highest, they are its opcode.
	Bits    string   `json:"bits"`
	Width   int      `json:"width"`
	Opcodes []Opcode `json:"opcodes"`
	// Free holds the first and the last of each run of opcodes that no instruction has.
	Free [][2]uint64 `json:"free"`
}

// Opcode is the instructions that have one value in a table's Bits.
type Opcode struct {
	Value        uint64   `json:"value"`
	Instructions []string `json:"instructions"`
}

// maxOpcodeBits keeps an opcode within the integers that JSON's readers hold exactly. The highest bits are taken.
const maxOpcodeBits = 48

// OpcodeMap returns a table for each decoder namespace, mode and size.
func (r Reader) OpcodeMap() ([]Table, error) {
	all, err := r.targets()
	tables := []Table{}
	for _, m := range all {
		for _, table := range encoding.Of(m).Tables((*encoding.Encoding).StandsForItself) {
			tables = append(tables, describeTable(table))
		}
	}
	return tables, err
}

// Doubt returns why some instructions may be missing from the map, or nil. With that, no opcode is sure to be free.
func (r Reader) Doubt() error {
	all, _ := r.targets()
	for _, m := range all {
		if err := cmp.Or(m.Doubt(), encoding.Of(m).Unknown); err != nil {
			return err
		}
	}
	return nil
}

func describeTable(table *encoding.Table) Table {
	common := encoding.Range(0, encoding.MaxWidth)
	for _, e := range table.Encodings {
		common = common.And(e.Mandatory())
	}
	for low := 0; common.Count() > maxOpcodeBits; low++ {
		common = common.AndNot(encoding.Range(low, 1))
	}
	described := Table{Namespace: table.Namespace, Size: table.Size, Bits: common.String(), Width: common.Count(), Free: [][2]uint64{}}
	if table.Mode != nil {
		described.Mode = table.Mode.Name()
	}
	byValue := map[uint64][]string{}
	for _, e := range table.Encodings {
		byValue[e.Value.Extract(common)] = append(byValue[e.Value.Extract(common)], e.Name())
	}
	next := uint64(0)
	for _, value := range append(slices.Sorted(maps.Keys(byValue)), 1<<described.Width) {
		if value > next {
			described.Free = append(described.Free, [2]uint64{next, value - 1})
		}
		if next = value + 1; byValue[value] != nil {
			described.Opcodes = append(described.Opcodes, Opcode{value, byValue[value]})
		}
	}
	return described
}
