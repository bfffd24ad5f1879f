package mc

import (
	"fmt"
	"strconv"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var wrongInstructionSize = &rules.Rule{
	ID:    "wrong-instruction-size",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "An instruction's Size is less than what it emits",
		Finds: "A `Size` that is too small for the bits that `Inst` sets, or for the instruction that a `PseudoInstExpansion` " +
			"gives. A size of 0, which means unknown, and an overestimate are legal. " +
			"It is an error where `-gen-disassembler` refuses a `Size` that does not agree with `Inst`.",
		Stage: rules.Silent,
		Consequence: "Branch relaxation underestimates distances, and an emitter that writes `Size` bytes cuts the instruction " +
			"short.",
		Says:    []string{"bits beyond that are", "bits, but Inst specifies only"},
		Cure:    "Set `Size` to the number of bytes emitted.",
		Example: rules.Example{File: formatsFile, Bad: "let Size = 2;", Good: "let Size = 4;"},
	},
	Run: onEncodings([]string{"gen-instr-info", "gen-disassembler"}, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		tooSmall := func(record *tdscan.Record, size, needed int, because string) diag.Finding {
			return diag.Finding{
				Message:     fmt.Sprintf("%s has Size = %d, but %s takes %d bytes", isa.Label(record), size, because, needed),
				At:          diag.Label{Span: record.Where("Size")},
				Consequence: "LLVM would underestimate the code's size, and a branch could be out of range",
				Help:        fmt.Sprintf("set Size to %d", needed),
			}
		}
		decodes := m.Feeds("gen-disassembler")
		found.Supersedes = []string{"duplicate-encoding", "overlapping-encodings"}
		for _, e := range set.All {
			switch size, needed := e.Size(), (e.Significant().Len()+7)/8; {
			case size > 0 && size < needed:
				finding := tooSmall(e.Holder, size, needed, "its Inst")
				if decodes && e.IsDecoded() && found.TblgenSays(" bits beyond that are") {
					finding.Level = diag.Error
					finding.Consequence = records.Refused(fmt.Sprintf("Size is %d bits, but Inst bits beyond that are not zero/unset", 8*size))
				}
				found.Add(e.Holder, "", finding)
			case 8*size > e.Width && !e.IsVariableLength && decodes && e.IsDecoded():
				found.Refuse(e.Holder, "", diag.Finding{
					Level:   diag.Error,
					Message: fmt.Sprintf("%s has Size = %d, but its Inst has only %d bits", e.Name(), size, e.Width),
					At:      diag.Label{Span: e.Holder.Where("Size")},
					Help:    "give Inst as many bits as Size says",
				}, "Size is … bits, but Inst specifies only … bits", strconv.Itoa(8*size), strconv.Itoa(e.Width))
			}
		}
		for _, pseudo := range m.Own("PseudoInstExpansion") {
			result, _ := pseudo.Dag("ResultInst")
			needed, _ := result.Operator.Int("Size")
			if size, _ := pseudo.Int("Size"); size > 0 && size < needed {
				found.Add(pseudo, "", tooSmall(pseudo, int(size), int(needed), "its expansion "+isa.Label(result.Operator)))
			}
		}
	}),
}
