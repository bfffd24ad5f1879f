package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/arch"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingLibcalls = &rules.Rule{
	ID:    "missing-libcalls",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "No runtime library is defined for the architecture",
		Finds: "In an LLVM that takes its libcalls from `RuntimeLibcalls.td` alone, an architecture for which no `SystemRuntimeLibrary` " +
			"predicate holds, in a SelectionDAG backend that sets no libcalls of its own.",
		Stage:       rules.CodeGen,
		Consequence: "Whatever needs a library call fails: a division, floating point, a large copy.",
		Says:        []string{"no libcall available for", "unsupported library call operation"},
		Cure: "Add the architecture to the default library's predicate, or give it a `SystemRuntimeLibrary` of its own. " +
			"Outside the tree, override `initLibcallLoweringInfo`.",
		Example: rules.Example{
			File: "../../../include/llvm/IR/RuntimeLibcalls.td",
			Bad:  "",
			Good: "def MyISASystemLibrary\n    : SystemRuntimeLibrary<isMyISA, (add DefaultRuntimeLibcallImpls)>;",
		},
	},
	Run: func(p *rules.Pass) error {
		if !startup.HasSelectionDAG(p.Backend) {
			return nil
		}
		for _, a := range arch.Named(p.Backend) {
			gap, err := a.MissingLibcalls()
			if err != nil {
				return err
			}
			if gap == nil {
				continue
			}
			finding := diag.Finding{
				Subject:     a.Name,
				Message:     a.Name + " has no SystemRuntimeLibrary in RuntimeLibcalls.td",
				At:          a.Registered(),
				Related:     []diag.Label{{Span: gap.Shared, Text: "the architectures with the default libcalls"}},
				Consequence: "llc would say, on the first division: no libcall available for sdiv",
				Help:        "add `TT.getArch() == Triple::" + a.Name + " ||` to " + gap.Shared.Text(),
				Fix:         gap.Fix,
			}
			if p.Backend.LLVM.Installed {
				finding.Help, finding.Fix = "set the libcalls in the subtarget's initLibcallLoweringInfo", nil
			}
			p.Report(finding)
		}
		return nil
	},
}
