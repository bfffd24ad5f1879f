package mc

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/rules"
)

// lowBitsOfMinusTwo stands for -2, whose shifts flow leaves unknown since they depend on its type.
const lowBitsOfMinusTwo = 1<<62 - 2

var fixupWritesTooMuch = &rules.Rule{
	ID:    "fixup-writes-too-much",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "applyFixup writes more bytes than a data fixup has",
		Finds: "An `applyFixup` that, run on `FK_Data_1`, `FK_Data_2` or `FK_Data_4` with a small negative value, sets bits past the " +
			"fixup's own bytes. Only code that ORs computed bytes into `Data` can be run. It is a note without an assembly parser, " +
			"since the code generator seldom makes such data.",
		Stage:       rules.Silent,
		Consequence: "A difference of labels, as in `.short a - b`, overwrites the data after it.",
		Cure:        "Write as many bytes as the kind's `TargetSize` says.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad: "  if (Fixup.getKind() < FirstTargetFixupKind) {\n    for (unsigned I = 0; I < 4; ++I)\n" +
				"      Data[I] |= Value >> 8 * I;\n    return;\n  }\n  MCFixupKindInfo Info =",
			Good: "  MCFixupKindInfo Info =",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		if _, err := p.Backend.NeedLLVM(); err != nil {
			return err
		}
		for _, backend := range f.Backends {
			for _, size := range []int64{4, 2, 1} {
				name := fmt.Sprint("FK_Data_", size)
				kind := f.Program.Global(cppscan.Spelling(name))
				if kind == nil {
					continue
				}
				patch := f.Patch(backend, &fixups.Kind{Object: kind}, false, lowBitsOfMinusTwo)
				maps.DeleteFunc(patch.Bytes, func(index int64, bits uint8) bool { return index < size || bits == 0 })
				if patch.MayRefuse || len(patch.Bytes) == 0 {
					continue
				}
				written := slices.Max(slices.Collect(maps.Keys(patch.Bytes))) + 1
				finding := diag.Finding{
					Subject:     backend.Name,
					Message:     fmt.Sprintf("applyFixup of %s writes %d bytes for %s", backend.Name, written, name),
					At:          diag.Label{Span: backend.Method("applyFixup").NameSpan},
					Consequence: "a negative difference of labels would silently overwrite the data after it",
					Help:        "write only as many bytes as the fixup's kind has",
				}
				if len(f.Program.Subclasses("MCTargetAsmParser")) == 0 {
					finding.Level = diag.Note
				}
				report(p, finding)
			}
		}
		return nil
	}),
}
