package mc

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/cxx"
	"backendlint/model/fixups"
	"backendlint/model/flow"
	"backendlint/rules"
)

var fixupWithoutRelocation = &rules.Rule{
	ID:    "fixup-without-relocation",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A fixup has no case in getRelocType",
		Finds: "A kind of fixup that the backend emits, or the `FK_Data_*` of a pointer, for which no path through `getRelocType` returns " +
			"a relocation. It is a note for a short PC-relative fixup, which serves branches within a function, " +
			"and for one that only hand-written assembly gives, when the writer answers that with a proper error.",
		Stage:       rules.CodeGen,
		Consequence: "Assembly is fine. `-filetype=obj` fails as soon as the fixup refers to a symbol that the linker must place.",
		Says: []string{
			"unsupported relocation type", "invalid fixup kind", "Unimplemented fixup", "unsupported fixup kind", "data relocations not supported",
		},
		Cure: "Add a case that returns the fixup's relocation.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAELFObjectWriter.cpp",
			Bad:  "    return R_MYISA_HI16;\n",
			Good: "    return R_MYISA_HI16;\n  case MyISA::fixup_myisa_lo16:\n    return R_MYISA_LO16;\n",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		p.SkipPartWithoutLLVM()
		writers := f.RelocationHooks()
		if len(writers) == 0 {
			return nil
		}
		// lacks reports whether no writer has a relocation for a kind.
		lacks := func(kind *cxx.Object, isPCRelative flow.Values) (missing, isDiagnosed bool) {
			for _, writer := range writers {
				r, err := f.Relocation(writer, flow.Of(kind), isPCRelative)
				if err != nil {
					p.Skip(err)
				}
				if isDiagnosed = r.IsDiagnosed; r.Exists || err != nil {
					return false, false
				}
			}
			return true, isDiagnosed
		}
		missing := map[diag.Level][]string{}
		for _, kind := range f.Kinds {
			if isMissing, isDiagnosed := lacks(kind.Object, nil); isMissing && f.Chosen(kind) != nil {
				level := diag.Warning
				if isLocal(p.Backend, f, kind) || isDiagnosed && isOnlyForAssembly(f, kind) {
					level = diag.Note
				}
				missing[level] = append(missing[level], kind.Name)
			}
		}
		reportKinds := func(level diag.Level, kinds []string, consequence string, related ...diag.Label) {
			report(p, diag.Finding{
				Level:       level,
				Subject:     strings.Join(kinds, " "),
				Members:     kinds,
				Message:     "getRelocType has no case for " + rules.List(kinds),
				At:          diag.Label{Span: writers[0].NameSpan},
				Related:     related,
				Consequence: consequence,
				Help:        "add a case that returns the relocation",
			})
		}
		for level, consequence := range map[diag.Level]string{
			diag.Warning: "llc -filetype=obj would fail on a symbol that the linker must place",
			diag.Note:    "hand-written assembly could not use a symbol that the linker must place",
		} {
			if kinds := missing[level]; len(kinds) > 0 {
				reportKinds(level, kinds, consequence, diag.Label{Span: f.Chosen(f.Named(kinds[0])).Span, Text: "emitted here"})
			}
		}
		for _, a := range arch.Named(p.Backend) {
			name := fmt.Sprintf("FK_Data_%d", a.PointerBits()/8)
			if kind := f.Program.Global(cppscan.Spelling(name)); kind != nil {
				if isMissing, _ := lacks(kind, flow.Bool(false)); isMissing {
					reportKinds(diag.Warning, []string{name}, "llc -filetype=obj would fail on any global that holds an address")
				}
			}
		}
		return nil
	}),
}

// isLocal reports whether a kind is PC-relative and serves no call: its operands are of other instructions, or another kind
// reaches further.
func isLocal(b *model.Backend, f *fixups.Fixups, kind *fixups.Kind) bool {
	sites, _ := sitesOf(b)
	if slices.ContainsFunc(sites[kind], func(s site) bool { return s.isOnly && s.isRelative }) {
		return !slices.ContainsFunc(sites[kind], func(s site) bool { return s.encoding.Is("isCall") })
	}
	own := tableBits(f, kind)
	return own > 0 && f.MayBePCRelative(kind) &&
		slices.ContainsFunc(f.Kinds, func(other *fixups.Kind) bool { return tableBits(f, other) > own && f.MayBePCRelative(other) })
}

// tableBits returns the size in the row that bears a kind's name, or 0.
func tableBits(f *fixups.Fixups, kind *fixups.Kind) int64 {
	if tables, _ := f.Tables(); len(tables) > 0 && tables[0].Row(kind.Name) != nil {
		return tables[0].Row(kind.Name).Bits
	}
	return 0
}

// isOnlyForAssembly goes by this: a compiler marks its symbols with a specifier, such as %lo, and the encoder switches on that.
func isOnlyForAssembly(f *fixups.Fixups, kind *fixups.Kind) bool {
	return f.Chosen(kind).Enclosing(cppscan.Switch) == nil && len(f.Program.Subclasses("MCTargetAsmParser")) > 0
}
