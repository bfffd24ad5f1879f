package mc

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/rules"
)

var fixupEnumStart = &rules.Rule{
	ID:    "fixup-enum-start",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary:     "The enum of fixups does not start at FirstTargetFixupKind",
		Finds:       "An enum of fixup kinds that starts at zero, unless the backend adds `FirstTargetFixupKind` to the kinds itself.",
		Stage:       rules.Silent,
		Consequence: "LLVM takes each fixup for a generic one, or for a relocation number: objects are wrong. A table sized by the enum does not compile.",
		Says:        []string{"too many initializers for …MCFixupKindInfo"},
		Cure:        "Give the first enumerator the value `FirstTargetFixupKind`.",
		Example:     rules.Example{File: "MCTargetDesc/MyISAFixupKinds.h", Bad: "fixup_myisa_hi16,", Good: "fixup_myisa_hi16 = FirstTargetFixupKind,"},
	},
	Run: func(p *rules.Pass) error {
		f, err := fixups.Of(p.Backend)
		if err != nil || f == nil || !f.StartsAtZero() {
			return err
		}
		first := f.Kinds[0]
		fix := diag.Edit{Span: first.Span.After(), Text: " = " + fixups.FirstKind}
		if first.Value != nil {
			fix = diag.Edit{Span: first.Value.Span, Text: fixups.FirstKind}
		}
		report(p, diag.Finding{
			Subject:     first.Name,
			Message:     fmt.Sprintf("the fixups start with %s, which is not %s", first.Name, fixups.FirstKind),
			At:          diag.Label{Span: first.Span, Text: "this number belongs to LLVM"},
			Consequence: "a table sized by the enum would not compile; otherwise objects would be wrong, with no message",
			Help:        fmt.Sprintf("write `%s = %s`", first.Name, fixups.FirstKind),
			Fix:         []diag.Edit{fix},
		})
		return nil
	},
}
