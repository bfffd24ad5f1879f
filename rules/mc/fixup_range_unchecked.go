package mc

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/fixups"
	"backendlint/model/flow"
	"backendlint/rules"
)

var fixupRangeUnchecked = &rules.Rule{
	ID:    "fixup-range-unchecked",
	Level: diag.Warning,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A branch that is out of reach is silently cut to its field",
		Finds: "The PC-relative fixup of a branch with a field of up to 20 bits, when `applyFixup` takes a distance of a " +
			"terabyte with no error and no assertion. It is a note where the backend relaxes branches, since then only " +
			"hand-written assembly meets it.",
		Stage:       rules.Silent,
		Consequence: "In a large function the branch goes to another place, with no message.",
		Cure:        "Report an error when the distance does not fit: `if (!isInt<N>(Value)) Ctx.reportError(Fixup.getLoc(), …)`.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "if (false)",
			Good: "if (Fixup.isPCRel() && !isIntN(Info.TargetSize, Value))",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		const longestAtRisk = 20 // a million instructions
		sites, err := sitesOf(p.Backend)
		for _, backend := range f.Backends {
			var kinds []string
			for _, kind := range f.Kinds {
				isAtRisk := slices.ContainsFunc(sites[kind], func(s site) bool {
					return s.isOnly && s.isRelative && s.isBranch() && s.field.Mask.Count() <= longestAtRisk
				})
				if !isAtRisk {
					continue
				}
				// The low bits show that the value is written at all.
				if patch := f.Patch(backend, kind, true, farAway+64); !patch.MayRefuse && len(patch.Bytes) > 0 {
					kinds = append(kinds, kind.Name)
				}
			}
			if len(kinds) == 0 {
				continue
			}
			finding := diag.Finding{
				Subject:     kinds[0],
				Members:     kinds,
				Message:     "applyFixup does not check that the distance of " + rules.List(kinds) + " fits",
				At:          diag.Label{Span: backend.Method("applyFixup").NameSpan},
				Consequence: "a branch that is out of reach would silently go elsewhere",
				Help:        "call reportError when the value does not fit the field",
			}
			if relaxesBranches(f.Program) {
				finding.Level = diag.Note
			}
			report(p, finding)
		}
		return err
	}),
}

// relaxesBranches reports whether the code generator or the assembler replaces a branch that is out of reach.
func relaxesBranches(p *cxx.Program) bool {
	return len(hooks(p, "TargetInstrInfo", "isBranchOffsetInRange")) > 0 ||
		slices.ContainsFunc(hooks(p, "MCAsmBackend", "mayNeedRelaxation"), func(hook *cppscan.Function) bool {
			mayRelax, isKnown := flow.Walk(p, hook, flow.Options{}).Result.Int()
			return mayRelax != 0 || !isKnown
		})
}
