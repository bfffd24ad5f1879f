package isa

import (
	"maps"
	"math/bits"
	"slices"

	"backendlint/model/td"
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

// Clash is two registers that have the same value in some field.
type Clash struct{ First, Second *tdscan.Record }

// Clashes pairs each register with the first earlier one that has the same key and that apart
// tells from it. key reports false for a register that has none.
func Clashes[K comparable](registers []*tdscan.Record, key func(*tdscan.Record) (K, bool), apart func(a, b *tdscan.Record) bool) []Clash {
	var clashes []Clash
	holders := map[K][]*tdscan.Record{}
	for _, register := range registers {
		if k, ok := key(register); ok {
			if i := slices.IndexFunc(holders[k], func(other *tdscan.Record) bool { return apart(other, register) }); i >= 0 {
				clashes = append(clashes, Clash{holders[k][i], register})
			}
			holders[k] = append(holders[k], register)
		}
	}
	return clashes
}

// Distinct reports whether two registers are different things to the machine and to its assembler.
func (m *ISA) Distinct(a, b *tdscan.Record) bool {
	nameA, _ := a.Text("AsmName")
	nameB, _ := b.Text("AsmName")
	return nameA != nameB && nameA != "" && nameB != "" && !m.Overlap(a, b) && IsClear(a, "isArtificial") && IsClear(b, "isArtificial")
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

// SameNumbers returns the registers of a class that the emitter cannot tell apart. Where the numbers
// in use fill their bits, or are scattered as those of system registers are, the extra registers are
// other names or stand-ins. So are several at 0, and pairs.
func (m *ISA) SameNumbers(class *tdscan.Record) []Clash {
	members := m.MemberRecords(class)
	clashes := Clashes(members, HWEncoding, m.Distinct)
	if len(clashes) == 0 || IsClear(class, "isAllocatable") || !m.hookSays("getMachineOpValue", "getEncodingValue") {
		return nil
	}
	holders, highest := map[int64]int{}, int64(0)
	for _, register := range members {
		number, _ := HWEncoding(register)
		holders[number], highest = holders[number]+1, max(highest, number)
	}
	switch used := int64(len(holders)); {
	case used == 1:
		return clashes
	case used == 1<<bits.Len64(uint64(highest)) || used*2 < highest-slices.Min(slices.Collect(maps.Keys(holders))): //nolint:gosec // it is not negative
		return nil
	}
	return slices.DeleteFunc(clashes, func(clash Clash) bool {
		number, _ := HWEncoding(clash.Second)
		return number == 0 && holders[0] > 2 || isComposite(clash.Second)
	})
}

// AsmName returns the name of a register in assembly, if it has one.
func AsmName(register *tdscan.Record) (string, bool) {
	name, _ := register.Text("AsmName")
	return name, name != ""
}

// SameNames returns the registers of a class that the printer cannot tell apart. Several with one
// name are stand-ins.
func (m *ISA) SameNames(class *tdscan.Record) []Clash {
	clashes := Clashes(m.MemberRecords(class), AsmName, func(a, b *tdscan.Record) bool {
		first, _ := HWEncoding(a)
		second, _ := HWEncoding(b)
		return !m.Overlap(a, b) && (first != second || !m.Sets(b, "HWEncoding"))
	})
	others := map[*tdscan.Record]int{}
	for _, clash := range clashes {
		others[clash.First]++
	}
	return slices.DeleteFunc(clashes, func(clash Clash) bool { return others[clash.First] > 1 })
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

// SameDwarfNumbers returns the registers that debug information cannot tell apart, one of each
// chain of sub-registers. A pair has a number only by convention.
func (m *ISA) SameDwarfNumbers() []Clash {
	clashes := Clashes(m.Registers(), DwarfNumber, m.Distinct)
	if len(clashes) == 0 {
		return nil
	}
	var kept []Clash
	for _, clash := range clashes {
		if !isComposite(clash.First) && !isComposite(clash.Second) && !m.areHalves(clash) && !slices.ContainsFunc(kept, func(c Clash) bool { return m.Overlap(c.Second, clash.Second) }) {
			kept = append(kept, clash)
		}
	}
	// A whole bank with the numbers of another is a mistake; one register that has both numbers of another is that register.
	if twins := slices.DeleteFunc(slices.Clone(kept), func(c Clash) bool { return !m.haveOneNumber(c) }); len(twins) <= 2 {
		return slices.DeleteFunc(kept, m.haveOneNumber)
	}
	return kept
}

func isComposite(register *tdscan.Record) bool {
	subs, _ := register.Defs("SubRegs")
	return len(subs) > 1
}

// areHalves reports whether two registers are both parts of the one whose number they have.
func (m *ISA) areHalves(clash Clash) bool {
	number, _ := DwarfNumber(clash.First)
	return slices.ContainsFunc(m.Registers(), func(whole *tdscan.Record) bool {
		parts := m.registers().parts[whole]
		if len(parts) < 3 || !slices.Contains(parts, clash.First) || !slices.Contains(parts, clash.Second) {
			return false
		}
		own, _ := DwarfNumber(whole)
		return own == number
	})
}

func (m *ISA) haveOneNumber(clash Clash) bool {
	first, _ := HWEncoding(clash.First)
	second, _ := HWEncoding(clash.Second)
	return first == second && m.Sets(clash.Second, "HWEncoding") && slices.Equal(clash.First.Superclasses(), clash.Second.Superclasses())
}

// EncodedClasses returns the classes of the register operands that reach Inst with no EncoderMethod.
func (m *ISA) EncodedClasses() []*tdscan.Record {
	encoded := map[*tdscan.Record]bool{}
	for _, e := range m.Encodings() {
		operands, _ := e.Operands()
		for _, field := range e.Fields {
			if field.Operand >= 0 && !encoded[operands[field.Operand].Type] && e.IsWritten() {
				encoded[operands[field.Operand].Type] = true
			}
		}
	}
	return m.classesOf(encoded, func(kind *OperandType) bool { return !kind.HasEncoder })
}

// PrintedClasses returns the classes of the register operands that are printed with no PrintMethod.
func (m *ISA) PrintedClasses() []*tdscan.Record {
	types := map[*tdscan.Record]bool{}
	for _, inst := range m.Instructions() {
		operands, _ := inst.Operands()
		if !slices.ContainsFunc(operands, func(o td.Operand) bool { return !types[o.Type] }) || !IsClear(inst.Record, "isPseudo") {
			continue
		}
		inText, _ := printed(inst, operands)
		for i, operand := range operands {
			types[operand.Type] = types[operand.Type] || inText.Has(i)
		}
	}
	return m.classesOf(types, func(kind *OperandType) bool { return !kind.HasPrinter })
}

func (m *ISA) classesOf(types map[*tdscan.Record]bool, keep func(*OperandType) bool) []*tdscan.Record {
	kept := map[*tdscan.Record]bool{}
	for record, used := range types {
		if kind := m.TypeOf(td.Operand{Type: record}); used && keep(kind) {
			kept[kind.Class] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(m.RegisterClasses()), func(class *tdscan.Record) bool { return !kept[class] })
}

// MatchesRegistersByName reports whether the build generates a MatchRegisterName that allows no name twice.
func (m *ISA) MatchesRegistersByName() bool {
	parsers, _ := m.Target().Defs("AssemblyParsers")
	if len(parsers) == 0 || !m.Feeds("gen-asm-matcher") {
		return false
	}
	emits, _ := parsers[0].Bool("ShouldEmitMatchRegisterName")
	return emits && IsClear(parsers[0], "AllowDuplicateRegisterNames")
}
