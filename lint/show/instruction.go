package show

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Instruction is the card of an instruction.
type Instruction struct {
	Syntax     []string   `json:"syntax"` // one for each variant that differs
	Operands   []Operand  `json:"operands"`
	Encodings  []Encoding `json:"encodings"` // none for a pseudo
	Flags      []string   `json:"flags"`
	Defs       []string   `json:"defs"`
	Uses       []string   `json:"uses"`
	Predicates []string   `json:"predicates"`
	Patterns   []Pattern  `json:"patterns"`
	// Built holds the places where C++ picks the opcode, as opposed to testing for it.
	Built []Place `json:"built"`
}

// Operand is an entry of (outs) or (ins), or a named part of one.
type Operand struct {
	Name     string `json:"name"`
	Class    string `json:"class"`
	IsOutput bool   `json:"output"`
	TiedTo   string `json:"tiedTo,omitempty"`
	PartOf   string `json:"partOf,omitempty"`
	// Registers, or else Range, says what it can be. Range is nil unless the operand's ImmLeaf takes just what its field holds.
	Registers []string `json:"registers,omitempty"`
	Range     *Range   `json:"range,omitempty"`
	Bits      int      `json:"bits,omitempty"` // in the first encoding
}

// Range is every Step from Min to Max.
type Range struct {
	Min  int64 `json:"min"`
	Max  int64 `json:"max"`
	Step int64 `json:"step"`
}

// Encoding is the bits of an instruction.
type Encoding struct {
	Mode      string `json:"mode,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Width     int    `json:"width"`
	Mask      string `json:"mask"`
	Value     string `json:"value"`
	// Segments cover every bit, from the highest down.
	Segments []Segment `json:"segments"`
}

// Segment is some adjacent bits: a constant, bits of a field, or unset.
type Segment struct {
	High  int    `json:"high"`
	Low   int    `json:"low"`
	Bits  string `json:"bits,omitempty"` // of 0, 1 and ?
	Field string `json:"field,omitempty"`
	// From is the bit of the field that goes to Low. IsPartial says that other segments have more of it, or that From is not 0.
	From      int  `json:"from,omitempty"`
	IsPartial bool `json:"partial,omitempty"`
}

// Pattern is one that selects the instruction.
type Pattern struct {
	Source string `json:"source"`
	At     Place  `json:"at"`
}

func (r Reader) instruction(m *isa.ISA, inst *td.Instruction) *Instruction {
	card := &Instruction{
		Syntax: []string{}, Operands: describeOperands(m, inst), Encodings: []Encoding{}, Flags: []string{}, Patterns: []Pattern{},
		Built: []Place{},
		Defs:  defNames(inst.Record, "Defs"), Uses: defNames(inst.Record, "Uses"), Predicates: defNames(inst.Record, "Predicates"),
	}
	asm, _ := inst.Text("AsmString")
	for _, syntax := range append([]isa.Syntax{{}}, m.Syntaxes()...) {
		if spelt := strings.Join(strings.Fields(isa.Flatten(asm, syntax.Variant)), " "); spelt != "" && !slices.Contains(card.Syntax, spelt) {
			card.Syntax = append(card.Syntax, spelt)
		}
	}
	for _, e := range encoding.Of(m).For(inst) {
		card.Encodings = append(card.Encodings, describeEncoding(e))
	}
	for _, field := range inst.Fields() {
		if m.Class("Instruction").HasField(field) && isFlag(field) && inst.Is(field) {
			card.Flags = append(card.Flags, field)
		}
	}
	for _, pattern := range patterns.Of(r.Backend, m.Root).All {
		if pattern.Instruction() == inst.Record {
			card.Patterns = append(card.Patterns, Pattern{written(pattern), r.place(pattern.Record.Span())})
		}
	}
	p := cxx.Of(r.Backend)
	for use := range p.Uses(inst.Name()) {
		isTest := use.Parent != nil && (use.Parent.Kind == cppscan.Case || use.Parent.Kind == cppscan.Binary)
		if named := p.ObjectOf(use); named != nil && named.Record == inst.Record && !isTest {
			card.Built = append(card.Built, r.place(use.Span))
		}
	}
	card.Built = slices.Compact(card.Built)
	return card
}

// isFlag goes by how LLVM names the bits of class Instruction that describe it.
func isFlag(field string) bool {
	isNamedSo := slices.ContainsFunc([]string{"is", "may", "has", "can", "uses"}, func(prefix string) bool {
		return strings.HasPrefix(field, prefix)
	})
	return isNamedSo && field != "hasCompleteDecoder"
}

// written returns the source of a pattern as the record has it, with its fragments not expanded.
func written(pattern *patterns.Pattern) string {
	source := pattern.Record.Field(pattern.Field())
	if trees, state := source.List(); state == tdscan.Present && len(trees) == 1 {
		source = trees[0]
	}
	return source.String()
}

func describeOperands(m *isa.ISA, inst *td.Instruction) []Operand {
	operands, _ := inst.Operands()
	ties, _ := isa.Ties(inst)
	described := []Operand{}
	for i, operand := range operands {
		whole := describeOperand(m, inst, operand)
		if j := slices.IndexFunc(ties, func(tie isa.Tie) bool { return tie.In.Operand == i }); j >= 0 {
			whole.TiedTo = operands[ties[j].Out.Operand].Name
		}
		described = append(described, whole)
		for j, part := range operand.Parts()[:min(len(operand.PartNames), len(operand.Parts()))] {
			class, _ := part.Def()
			one := describeOperand(m, inst, td.Operand{Name: operand.PartNames[j], Type: class, IsOut: operand.IsOut})
			one.PartOf = operand.Name
			described = append(described, one)
		}
	}
	return described
}

func describeOperand(m *isa.ISA, inst *td.Instruction, operand td.Operand) Operand {
	described := Operand{Name: operand.Name, Class: "?", IsOutput: operand.IsOut}
	if operand.Type != nil {
		described.Class = isa.Label(operand.Type)
	}
	if class := operand.RegisterClass(); class != nil {
		described.Registers, _ = m.Members(class)
	}
	set := encoding.Of(m)
	if encodings := set.For(inst); len(encodings) > 0 && encodings[0].FieldNamed(operand.Name) != nil {
		field := *encodings[0].FieldNamed(operand.Name)
		described.Bits = field.Mask.Count()
		if numbers, ok := set.Numbers(encodings[0], field); ok {
			described.Range = (*Range)(&numbers)
		}
	}
	return described
}

func describeEncoding(e *encoding.Encoding) Encoding {
	width := e.Length()
	described := Encoding{Namespace: e.DecoderNamespace(), Width: width, Mask: e.Mask.Hex(width), Value: e.Value.Hex(width)}
	if e.Mode != nil {
		described.Mode = e.Mode.Name()
	}
	within, open := encoding.Range(0, width), encoding.Range(0, width).AndNot(e.Mask)
	for _, field := range e.Fields {
		open = open.AndNot(field.Mask)
		for _, s := range field.Slices {
			if s.Low < width {
				isPartial := len(field.Slices) > 1 || s.From > 0
				described.Segments = append(described.Segments, Segment{min(s.Low+s.Width, width) - 1, s.Low, "", field.Name, s.From, isPartial})
			}
		}
	}
	for low, count := range e.Mask.And(within).Runs() {
		var digits strings.Builder
		for bit := low + count - 1; bit >= low; bit-- {
			fmt.Fprint(&digits, e.Value.Extract(encoding.Range(bit, 1)))
		}
		described.Segments = append(described.Segments, Segment{High: low + count - 1, Low: low, Bits: digits.String()})
	}
	for low, count := range open.Runs() {
		described.Segments = append(described.Segments, Segment{High: low + count - 1, Low: low, Bits: strings.Repeat("?", count)})
	}
	slices.SortFunc(described.Segments, func(a, b Segment) int { return b.Low - a.Low })
	return described
}
