package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
)

var overlappingFields = &rules.Rule{
	ID:    "overlapping-fields",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Two fields of an encoding claim the same bits",
		Finds: "A `let Inst{…}` that cuts into an earlier one, or that buries an operand which the same class has placed. To " +
			"refine a constant, or to replace a field from a subclass, is deliberate.",
		Stage:       rules.Silent,
		Consequence: "The later `let` wins, and the earlier field silently loses bits.",
		Cure:        "Give each field its own bits.",
		Example:     rules.Example{File: formatsFile, Bad: "let Inst{16-13} = rt;", Good: "let Inst{15-12} = rt;"},
	},
	Run: onRecords(emitter, func(m *isa.ISA, found *flaws) error {
		for _, e := range m.Encodings() {
			for _, o := range m.Overlaps(e) {
				bits := fmt.Sprintf("Inst{%d-%d}", o.High, o.Low)
				if o.High == o.Low {
					bits = fmt.Sprintf("Inst{%d}", o.Low)
				}
				found.add(e.Record, bits, diag.Finding{
					Message:     fmt.Sprintf("%s of %s holds both `%s` and `%s`", bits, e.Name(), isa.Excerpt(o.Earlier.Value), isa.Excerpt(o.Later.Value)),
					At:          diag.Label{Span: o.Later.Name, Text: "this wins"},
					Related:     []diag.Label{{Span: o.Earlier.Name, Text: "over this"}},
					Consequence: "llc would silently drop those bits of the earlier field",
					Help:        "give each field its own bits",
				})
			}
		}
		return nil
	}),
}
