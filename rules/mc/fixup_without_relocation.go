package mc

import (
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/rules"
)

var fixupWithoutRelocation = &rules.Rule{
	ID:    "fixup-without-relocation",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A fixup has no case in getRelocType",
		Finds: "A kind of fixup that the backend emits and that its ELF writer never mentions, when `getRelocType` refuses the kinds " +
			"that it has no case for. It is a note for a short PC-relative fixup, which serves branches within a function, " +
			"and for one that only hand-written assembly gives, when the writer answers that with a proper error.",
		Stage:       rules.CodeGen,
		Consequence: "Assembly is fine. `-filetype=obj` fails as soon as the fixup refers to a symbol that the linker must place.",
		Says:        []string{"unsupported relocation type"},
		Cure:        "Add a case that returns the fixup's relocation.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAELFObjectWriter.cpp",
			Bad:  "    return R_MYISA_HI16;\n",
			Good: "    return R_MYISA_HI16;\n  case MyISA::fixup_myisa_lo16:\n    return R_MYISA_LO16;\n",
		},
	},
	Run: func(p *rules.Pass) error {
		f, err := fixups.Of(p.Backend)
		if err != nil || f == nil {
			return err
		}
		relocations, err := f.Relocations()
		if err != nil || relocations == nil || !relocations.Refuses {
			return err
		}
		var needed, spare []string
		for _, kind := range f.Kinds {
			if relocations.Covers(kind.Name) {
				continue
			}
			if _, emitted := f.Emitted(kind.Name); emitted && f.MayNeedNoRelocation(kind.Name, relocations) {
				spare = append(spare, kind.Name)
			} else if emitted {
				needed = append(needed, kind.Name)
			}
		}
		reportKinds := func(level diag.Level, kinds []string, consequence string) {
			if len(kinds) == 0 {
				return
			}
			at, _ := f.Emitted(kinds[0])
			report(p, diag.Finding{
				Level:       level,
				Subject:     strings.Join(kinds, " "),
				Message:     "getRelocType has no case for " + rules.List(kinds),
				At:          diag.Label{Span: relocations.Hook.NameSpan},
				Related:     []diag.Label{{Span: at, Text: "emitted here"}},
				Consequence: consequence,
				Help:        "add a case that returns the relocation",
			})
		}
		reportKinds(diag.Warning, needed, "llc -filetype=obj would fail on a symbol that the linker must place")
		reportKinds(diag.Note, spare, "hand-written assembly could not use a symbol that the linker must place")
		return nil
	},
}
