package machine

import (
	"slices"
	"strconv"
	"strings"

	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Desc is what LLVM's MCInstrDesc says of an instruction: its machine operands, one by one.
type Desc struct {
	*td.Instruction
	ISA      *isa.ISA
	Operands []OperandInfo
	NumDefs  int
}

// OperandInfo describes one machine operand: an entry of (outs) or (ins), or a part of one.
type OperandInfo struct {
	// Name is "rd", or "addr.base" or "addr.0" for a part.
	Name string
	// Type is that of the part, and Whole the entry that it belongs to.
	Type  *tdscan.Record
	Whole td.Operand
	// Index is that of Whole among the instruction's operands.
	Index int
	// Kind is Register, Immediate or Block if the record says so, and else Any.
	Kind  Kind
	Class *tdscan.Record // nil unless it is one RegisterClass in all modes
	IsDef bool
	// MayBeDef holds for an optional def, and for a part of an output.
	MayBeDef bool
	TiedTo   int // the def that this use is tied to, or -1
}

// newDesc returns nil if the operands are not known, or are a mistake by themselves.
func newDesc(m *isa.ISA, record *tdscan.Record) *Desc {
	inst := m.Instruction(record)
	if inst == nil { // one of LLVM's, such as COPY
		inst = &td.Instruction{Record: record}
	}
	operands, known := inst.Operands()
	if !known || slices.ContainsFunc(operands, func(o td.Operand) bool { return !m.TypeOf(o).Valid }) {
		return nil
	}
	d := &Desc{Instruction: inst, ISA: m}
	starts := make([]int, len(operands))
	for i, whole := range operands {
		starts[i] = len(d.Operands)
		d.Operands = append(d.Operands, partsOf(whole, i)...)
		if whole.IsOut {
			d.NumDefs = len(d.Operands)
		}
	}
	ties, _ := isa.Ties(inst)
	for _, tie := range ties {
		if in := starts[tie.In.Operand] + tie.In.Part; in < len(d.Operands) && in >= d.NumDefs {
			d.Operands[in].TiedTo = starts[tie.Out.Operand] + tie.Out.Part
		}
	}
	return d
}

func partsOf(whole td.Operand, index int) []OperandInfo {
	info := OperandInfo{Name: whole.Name, Type: whole.Type, Whole: whole, Index: index, IsDef: whole.IsOut, TiedTo: -1}
	info.MayBeDef = whole.Type.IsA("OptionalDefOperand")
	parts := whole.Parts()
	if len(parts) == 0 {
		info.Kind, info.Class = kindOf(whole.Type), whole.RegisterClass()
		return []OperandInfo{info}
	}
	infos := make([]OperandInfo, len(parts))
	for i, part := range parts {
		one := info
		one.Type, _ = part.Def()
		one.Class, one.MayBeDef = td.Operand{Type: one.Type}.RegisterClass(), info.MayBeDef || whole.IsOut && i > 0
		// A part that is a mere i32imm often stands for a register that may be absent, as in a predicate.
		if one.Kind = kindOf(one.Type); one.Kind != Register && !one.Type.IsA("ImmLeaf") {
			one.Kind = Any
		}
		switch {
		case i < len(whole.PartNames) && whole.PartNames[i] != "":
			one.Name = whole.PartNames[i]
		case part.Name != "":
			one.Name += "." + part.Name
		case len(parts) > 1:
			one.Name += "." + strconv.Itoa(i)
		}
		infos[i] = one
	}
	return infos
}

func kindOf(t *tdscan.Record) Kind {
	stated, _ := t.Text("OperandType")
	valueType, _ := t.Def("Type")
	switch {
	case t.IsA("RegisterOperand") && stated != "OPERAND_REGISTER": // it may take a constant as well
		return Any
	case slices.ContainsFunc([]string{"RegisterClass", "RegisterOperand", "RegisterClassLike", "PointerLikeRegClass"}, t.IsA):
		return Register
	case stated == "OPERAND_IMMEDIATE" || t.IsA("ImmLeaf"):
		return Immediate
	case valueType != nil && valueType.Name() == "OtherVT" && !t.IsA("PredicateOp") && !t.IsA("OptionalDefOperand"):
		return Block
	}
	return Any
}

// NumResults returns how many defs are results of a machine node. An optional def is given to it as an operand.
func (d *Desc) NumResults() int {
	if i := slices.IndexFunc(d.Operands[:d.NumDefs],
		func(info OperandInfo) bool { return info.Whole.Type.IsA("OptionalDefOperand") }); i >= 0 {
		return i
	}
	return d.NumDefs
}

// Implicit returns the registers of the field "Defs" or "Uses".
func (d *Desc) Implicit(field string) []*tdscan.Record {
	registers, _ := d.Defs(field)
	return registers
}

// String lists the operands as a message shows them: "def GPR:$rd, GPR:$rs, simm16:$imm".
func (d *Desc) String() string {
	texts := make([]string, len(d.Operands))
	for i, info := range d.Operands {
		texts[i] = info.String()
	}
	if d.IsVariadic() {
		texts = append(texts, "...")
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

func (info OperandInfo) String() string {
	text := "$" + info.Name
	if info.Type != nil && !info.Type.Anonymous() {
		text = info.Type.Name() + ":" + text
	}
	if info.IsDef {
		return "def " + text
	}
	return text
}
