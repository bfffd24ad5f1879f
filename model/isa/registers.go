package isa

import (
	"slices"

	"backendlint/tdscan"
)

// registerFile holds how the registers that have a def relate.
type registerFile struct {
	// parts holds a register itself, its sub-registers at any depth, and their aliases.
	parts map[*tdscan.Record][]*tdscan.Record
	// vague holds the registers whose parts are not known.
	vague map[*tdscan.Record]bool
}

func (m *ISA) readRegisters() *registerFile {
	file := &registerFile{map[*tdscan.Record][]*tdscan.Record{}, map[*tdscan.Record]bool{}}
	for _, register := range m.Registers() { // a def can name only earlier ones
		subs, subsState := register.Defs("SubRegs")
		aliases, aliasesState := register.Defs("Aliases")
		file.vague[register] = subsState != tdscan.Present || aliasesState != tdscan.Present
		parts := append([]*tdscan.Record{register}, aliases...)
		for _, sub := range subs {
			parts = append(parts, file.parts[sub]...)
		}
		file.parts[register] = parts
	}
	return file
}

// Overlap reports whether two registers share storage, or may.
func (m *ISA) Overlap(a, b *tdscan.Record) bool {
	file := m.registers()
	return file.vague[a] || file.vague[b] ||
		slices.ContainsFunc(file.parts[a], func(part *tdscan.Record) bool { return slices.Contains(file.parts[b], part) })
}

// MemberRecords returns the registers of a class that have a def.
func (m *ISA) MemberRecords(class *tdscan.Record) []*tdscan.Record {
	names, _ := m.Members(class)
	var members []*tdscan.Record
	for _, name := range names {
		if register := m.Record(name); register != nil {
			members = append(members, register)
		}
	}
	return members
}

// RegisterSizes returns the size in bits of the widest class that holds each register, by name.
// A register is left out if the size of one of its classes is not known, or depends on a mode.
func (m *ISA) RegisterSizes() map[string]int64 {
	sizes, vague := map[string]int64{}, []string{}
	for _, class := range m.RegisterClasses() {
		members, _ := m.Members(class)
		size := classSize(class)
		if size == 0 {
			vague = append(vague, members...)
		}
		for _, name := range members {
			sizes[name] = max(sizes[name], size)
		}
	}
	for _, name := range vague {
		delete(sizes, name)
	}
	return sizes
}

func classSize(class *tdscan.Record) int64 {
	if state := class.Field("RegInfos").State(); state != tdscan.Absent && state != tdscan.Unset {
		return 0
	}
	size, _ := class.Int("Size")
	types, _ := class.Defs("RegTypes")
	for _, valueType := range types {
		ofType, _ := valueType.Int("Size")
		size = max(size, ofType)
	}
	return size
}

// EndOf returns the bit just past those that a SubRegIndex covers, or 0 if that is not known or not fixed.
func EndOf(index *tdscan.Record) int64 {
	size, _ := index.Int("Size")
	offset, state := index.Int("Offset")
	if ranges := index.Field("SubRegRanges").State(); size <= 0 || offset < 0 || state != tdscan.Present || ranges == tdscan.Present {
		return 0
	}
	return offset + size
}

// HWEncoding returns the number of a register as the emitter sees it: an unset bit is 0.
func HWEncoding(register *tdscan.Record) (int64, bool) {
	encoding, _ := register.Bits("HWEncoding")
	var number int64
	for i, bit := range encoding {
		if bit.Kind == tdscan.BitUnresolved {
			return 0, false
		}
		if bit.Kind == tdscan.BitOne {
			number |= 1 << i
		}
	}
	return number, len(encoding) > 0
}

// AsmName returns the name of a register in assembly, if it has one.
func AsmName(register *tdscan.Record) (string, bool) {
	name, _ := register.Text("AsmName")
	return name, name != ""
}

// DwarfNumber returns a register's number in the first flavour, if it has one.
func DwarfNumber(register *tdscan.Record) (int64, bool) {
	flavours, _ := register.List("DwarfNumbers")
	if len(flavours) == 0 {
		return 0, false
	}
	number, state := flavours[0].Int()
	return number, state == tdscan.Present && number >= 0
}

// Parts returns a register itself, its sub-registers at any depth, and their aliases.
func (m *ISA) Parts(register *tdscan.Record) []*tdscan.Record { return m.registers().parts[register] }

// IsComposite reports whether a register is made of several others, as a pair is.
func IsComposite(register *tdscan.Record) bool {
	subs, _ := register.Defs("SubRegs")
	return len(subs) > 1
}
