package selection

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var classWiderThanField = &rules.Rule{
	ID:    "class-wider-than-field",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "An operand's field cannot tell the registers of its class apart",
		Finds: "An instruction that a pattern selects, with an operand whose allocatable class has two registers that differ in " +
			"`HWEncoding`, but only in bits that the field drops. An operand with an `EncoderMethod` is left alone.",
		Stage:       rules.Silent,
		Consequence: "When the allocator picks the higher register, the instruction is encoded with the lower one.",
		Cure:        "Give the operand a class of the registers that the field can name, or widen the field.",
		Example: rules.Example{
			File: "MyISAInstrFormats.td",
			Bad:  "let Inst{11} = 0;\n  let Inst{10-8} = rc{2-0};",
			Good: "let Inst{11-8} = rc;",
		},
	},
	Run: onPatterns(selector, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		encodings := encoding.Of(m)
		if !encodings.UsesHWEncoding() {
			return
		}
		type key struct {
			class *tdscan.Record
			width int
		}
		seen, clashes := map[*tdscan.Record]bool{}, map[key][]*tdscan.Record{}
		found.Concerns = records.Always
		selected(set, func(match patterns.Match) {
			inst := m.Instruction(match.Instruction())
			if inst == nil || seen[inst.Record] || inst.Is("isCodeGenOnly") {
				return
			}
			seen[inst.Record] = true
			operands, _ := inst.Operands()
			for _, operand := range operands {
				k := key{class: m.TypeOf(operand).Class}
				if k.class == nil {
					continue
				}
				if k.width = encodings.PlainWidth(inst, operand, operand.Name); k.width == 0 {
					continue
				}
				if _, ok := clashes[k]; !ok {
					clashes[k] = clashingRegisters(m, k.class, k.width)
				}
				if pair := clashes[k]; pair != nil && !isNamedByEncoder(m, inst.Record) {
					found.Add(inst.Record, "$"+operand.Name, diag.Finding{
						Message: fmt.Sprintf("$%s of %s has %d bits, which are the same for %s and %s of its class %s",
							operand.Name, inst.Name(), k.width, pair[0].Name(), pair[1].Name(), k.class.Name()),
						At:          diag.Label{Span: m.Locate(inst.Record, "Inst", operand.Name)},
						Related:     []diag.Label{{Span: k.class.Span(), Text: "the allocator takes any of these"}},
						Consequence: "llc would silently encode the one register for the other",
						Help:        "give the operand a class of the registers that fit, or widen the field",
					})
				}
			}
		})
	}),
}

// maxNumberBits is where the flags start, in a HWEncoding that has any.
const maxNumberBits = 8

// clashingRegisters returns two registers of an allocatable class that agree only in their lowest bits, or nil.
// A class with more registers than the field can name is needed: otherwise the odd one is likely reserved.
func clashingRegisters(m *isa.ISA, class *tdscan.Record, width int) []*tdscan.Record {
	members := m.MemberRecords(class)
	if allocatable, _ := class.Bool("isAllocatable"); !allocatable || width >= maxNumberBits || len(members) < 3<<width/2 {
		return nil
	}
	numbers, byField := map[*tdscan.Record]int64{}, map[int64]*tdscan.Record{}
	for _, register := range members {
		number, state := register.Int("HWEncoding")
		if state != tdscan.Present || number >= 1<<maxNumberBits {
			return nil
		}
		numbers[register] = number
		if other := byField[number&(1<<width-1)]; other != nil && numbers[other] != number {
			return []*tdscan.Record{other, register}
		}
		byField[number&(1<<width-1)] = register
	}
	return nil
}
