package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

var wrongInstructionSize = &rules.Rule{
	ID:    "wrong-instruction-size",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "An instruction's Size is less than what it emits",
		Finds: "A `Size` that is too small for the bits that `Inst` sets, or for the instruction that a `PseudoInstExpansion` " +
			"gives. A size of 0, which means unknown, and an overestimate are legal.",
		Stage: rules.Silent,
		Consequence: "Branch relaxation underestimates distances, and an emitter that writes `Size` bytes cuts the instruction " +
			"short.",
		Says:    []string{"bits beyond that are"},
		Cure:    "Set `Size` to the number of bytes emitted.",
		Example: rules.Example{File: formatsFile, Bad: "let Size = 2;", Good: "let Size = 4;"},
	},
	Run: onRecords(instrInfo, func(m *isa.ISA, found *flaws) error {
		check := func(record *tdscan.Record, needed int64, because string) {
			if size, _ := record.Int("Size"); size > 0 && size < needed {
				found.add(record, "", diag.Finding{
					Message:     fmt.Sprintf("%s has Size = %d, but %s takes %d bytes", isa.Label(record), size, because, needed),
					At:          diag.Label{Span: record.Where("Size")},
					Consequence: "LLVM would underestimate the code's size, and a branch could be out of range",
					Help:        fmt.Sprintf("set Size to %d", needed),
				})
			}
		}
		for _, e := range m.Encodings() {
			check(e.Record, e.Bytes(), "its Inst")
		}
		for _, pseudo := range m.Own("PseudoInstExpansion") {
			if result, _ := m.Expansion(pseudo); result != nil {
				size, _ := result.Int("Size")
				check(pseudo, size, "its expansion "+result.Name())
			}
		}
		return nil
	}),
}
