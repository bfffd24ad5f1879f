package mc

import (
	"cmp"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/rules"
)

var branchFixupNotPCRelative = &rules.Rule{
	ID:    "branch-fixup-not-pc-relative",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "The fixup of a branch is not PC-relative",
		Finds: "The only fixup of a branch's target, when it is absolute although the operand is an `OPERAND_PCREL`, or although" +
			" a wider branch of the backend is PC-relative.",
		Stage:       rules.Silent,
		Consequence: "Every local branch leaves a relocation against its section, which a linker may take for an address.",
		Says:        []string{"relocation … out of range", "relocation truncated to fit"},
		Cure:        "Pass `/*PCRel=*/true` to `MCFixup::create`. Before LLVM 21, give the kind's row `FKF_IsPCRel`.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAMCCodeEmitter.cpp",
			Bad:  "MyISA::fixup_myisa_branch16));",
			Good: "MyISA::fixup_myisa_branch16,\n                                   /*PCRel=*/true));",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		sites, err := sitesOf(p.Backend)
		var absolute []site
		relativeWidths := []int{0}
		for _, kind := range f.Kinds {
			for _, s := range sites[kind] {
				switch isRelative, isKnown := f.IsPCRelative(s.Creation); {
				case !s.isOnly || !s.isBranch() || !isKnown:
				case isRelative:
					relativeWidths = append(relativeWidths, s.field.Mask.Count())
				default:
					absolute = append(absolute, s)
				}
			}
		}
		for _, s := range absolute {
			// One that is as wide as a relative one may be its absolute form.
			width := s.field.Mask.Count()
			mayBeAbsolute := width >= slices.Max(relativeWidths) || slices.Contains(relativeWidths, width)
			if operandType, _ := s.operand.Text("OperandType"); operandType != "OPERAND_PCREL" && mayBeAbsolute {
				continue
			}
			report(p, diag.Finding{
				Subject:     s.kind.Name,
				Message:     s.kind.Name + ", the target of the branch " + s.encoding.Name() + ", is not PC-relative",
				At:          diag.Label{Span: cmp.Or(s.Kind.Node, s.Step.Node).Span},
				Related:     []diag.Label{{Span: s.encoding.Span(), Text: "the branch"}},
				Consequence: "the assembler could not resolve a branch to a local label, and would silently leave it to the linker",
				Help:        "pass /*PCRel=*/true to MCFixup::create; before LLVM 21, give its row FKF_IsPCRel",
			})
		}
		return err
	}),
}
