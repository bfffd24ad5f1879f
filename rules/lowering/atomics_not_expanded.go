package lowering

import (
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var atomicsNotExpanded = &rules.Rule{
	ID:    "atomics-not-expanded",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The backend states the size of its atomics, and never runs AtomicExpand",
		Finds: "A call of `setMaxAtomicSizeInBitsSupported`, which only the AtomicExpand pass reads, in a backend that does not add " +
			"that pass and cannot select an atomic addition.",
		Stage:       rules.CodeGen,
		Consequence: "Atomic operations reach instruction selection as they are, and llc aborts.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Add `createAtomicExpandLegacyPass()` in `addIRPasses`.",
		Example:     rules.Example{File: "MyISATargetMachine.cpp", Bad: "", Good: "    addPass(createAtomicExpandLegacyPass());\n"},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, l := range survey.Legalizers {
				calls := l.Actions().Calls("setMaxAtomicSizeInBitsSupported")
				if len(calls) > 0 && !l.ExpandsAtomics() && cannotAddAtomically(l) {
					report(p, diag.Finding{
						Subject:     "AtomicExpand",
						Message:     "the size of atomics is set for the AtomicExpand pass, which the backend never adds",
						At:          diag.Label{Span: calls[0].Node.Child(0).Span},
						Consequence: "llc would abort on an atomic addition: Cannot select",
						Help:        "add the pass, which LLVM 19 and later create with createAtomicExpandLegacyPass(), in addIRPasses",
					})
				}
			}
		})
	},
}

func cannotAddAtomically(l *legalize.Legalizer) bool {
	n := lowering.Node{Op: "ATOMIC_LOAD_ADD", Type: l.Actions().Word()}
	return n.Type != "" && l.Actions().Incomplete == nil && has(l.Target, n.Key(), lowering.Legal) && l.IsSelected(n) == flow.No
}
