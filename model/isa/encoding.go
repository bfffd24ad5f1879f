package isa

import (
	"slices"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// Encoding is the Inst field of an instruction that is no pseudo.
type Encoding struct {
	*td.Instruction
	// Layout has a byte for each bit, lowest first: '0', '1', '?' if unset, 'f' if from a field, '!' if unresolved.
	Layout string
	Fields []Field
	// Overflow is an integer that was too wide for its bits, and so never reached Inst.
	Overflow *tdscan.Overflow
}

// Field is a field of the record that has no value, and so gives Inst the bits of an operand.
type Field struct {
	Name string
	// Used holds the bits of the field that reach Inst.
	Used uint64
	// Operand is the index of its operand, or -1 if the emitter finds none.
	Operand    int
	ByPosition bool
}

// Encodings returns the fixed-length encodings, in order of definition.
func (m *ISA) Encodings() []*Encoding { return m.encodings() }

func (m *ISA) readEncodings() []*Encoding {
	var all []*Encoding
	buffer := make([]tdscan.Bit, 0, 128)
	byPosition := m.MatchesByPosition()
	for _, inst := range m.Instructions() {
		if !IsClear(inst.Record, "isPseudo") {
			continue
		}
		raw, state := inst.Field("Inst").BitsIn(buffer)
		if modes := inst.Field("EncodingInfos").State(); state != tdscan.Present || modes != tdscan.Absent && modes != tdscan.Unset {
			continue
		}
		if operands, ok := m.SoundOperands(inst); ok {
			e := newEncoding(inst, raw)
			if e.matchByName(operands); byPosition && slices.ContainsFunc(e.Fields, func(f Field) bool { return f.Operand < 0 }) {
				m.matchByPosition(e, operands)
			}
			all = append(all, e)
		}
	}
	return all
}

func newEncoding(inst *td.Instruction, raw []tdscan.Bit) *Encoding {
	e, text := &Encoding{Instruction: inst}, make([]byte, len(raw))
	var field *Field
	for i, bit := range raw {
		text[i] = [...]byte{tdscan.BitZero: '0', tdscan.BitOne: '1', tdscan.BitUnset: '?', tdscan.BitOfField: 'f', tdscan.BitUnresolved: '!'}[bit.Kind]
		if bit.Overflow != nil {
			e.Overflow = bit.Overflow
		}
		if bit.Kind != tdscan.BitOfField {
			continue
		}
		if bit.Field == "Inst" { // a copy of one of its own unset bits
			text[i] = '?'
			continue
		}
		if field == nil || field.Name != bit.Field {
			if field = e.Field(bit.Field); field == nil {
				e.Fields = append(e.Fields, Field{Name: bit.Field})
				field = &e.Fields[len(e.Fields)-1]
			}
		}
		field.Used |= 1 << bit.Index
	}
	e.Layout = string(text)
	return e
}

// Field returns the field of this name that reaches Inst, or nil.
func (e *Encoding) Field(name string) *Field {
	for i := range e.Fields {
		if e.Fields[i].Name == name {
			return &e.Fields[i]
		}
	}
	return nil
}

// matchByName also drops the fields that the emitter passes over: those declared with `field`.
func (e *Encoding) matchByName(operands []td.Operand) {
	e.Fields = slices.DeleteFunc(e.Fields, func(f Field) bool { return e.HasFieldKeyword(f.Name) })
	for i := range e.Fields {
		e.Fields[i].Operand = IndexOf(operands, e.Fields[i].Name)
	}
}

// MatchesByPosition reports whether the emitter gives the next operand to a field that names none.
func (m *ISA) MatchesByPosition() bool {
	const optIn, alwaysOn = "useDeprecatedPositionallyEncodedOperands", "noNamedPositionallyEncodedOperands"
	if class := m.Class("InstrInfo"); !class.HasField(optIn) {
		return class.HasField(alwaysOn)
	}
	set, _ := m.Target().Def("InstructionSet")
	return !IsClear(set, optIn)
}

func (m *ISA) matchByPosition(e *Encoding, operands []td.Operand) {
	var passedOver OperandSet
	set, _ := m.Target().Def("InstructionSet")
	if skipsNamed, _ := set.Bool("noNamedPositionallyEncodedOperands"); skipsNamed {
		for i, operand := range operands {
			if e.Record.Field(operand.Name).State() != tdscan.Absent {
				passedOver.add(i)
			}
		}
	}
	disabled, _ := e.Text("DisableEncoding")
	for name := range References(disabled) {
		passedOver.add(IndexOf(operands, name))
	}
	var queue []int
	for i, operand := range operands {
		if !passedOver.Has(i) {
			queue = append(queue, slices.Repeat([]int{i}, m.TypeOf(operand).Width)...)
		}
	}
	for _, name := range e.Record.Fields() {
		if field := e.Field(name); field != nil && field.Operand < 0 {
			if field.ByPosition = true; len(queue) > 0 {
				field.Operand, queue = queue[0], queue[1:]
			}
		}
	}
}

// IsWritten reports whether the instruction stands for itself, both in assembly and in machine code.
func (e *Encoding) IsWritten() bool {
	return IsClear(e.Record, "isCodeGenOnly") && IsClear(e.Record, "isAsmParserOnly")
}

// Bytes returns how many bytes hold the ones and the operands of the encoding.
func (e *Encoding) Bytes() int64 { return int64(len(strings.TrimRight(e.Layout, "0?"))+7) / 8 }
