package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var stackPointerNotReserved = &rules.Rule{
	ID:    "stack-pointer-not-reserved",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "getReservedRegs does not reserve the stack pointer",
		Finds: "The register that is given to `setStackPointerRegisterToSaveRestore`, when `getReservedRegs` does not reserve it. " +
			"It is an error when an allocatable class holds the register, and otherwise a warning.",
		Stage:       rules.Silent,
		Consequence: "Under register pressure a value is put in the stack pointer, and changes to it may be deleted as dead.",
		Cure:        "Reserve it in `getReservedRegs`.",
		Example: rules.Example{
			File: "MyISARegisterInfo.cpp",
			Bad:  "  Reserved.set(MyISA::AT);\n",
			Good: "  Reserved.set(MyISA::AT);\n  Reserved.set(MyISA::SP);\n",
		},
	},
	Run: func(p *rules.Pass) error {
		free, err := lowering.FreeStackPointerOf(p.Backend)
		if free == nil {
			return err
		}
		finding := diag.Finding{
			Level:       diag.Warning,
			Subject:     free.Name.Base(),
			Message:     fmt.Sprintf("getReservedRegs does not reserve %s, the stack pointer", free.Name),
			At:          diag.Label{Span: free.Reserver.NameSpan},
			Related:     []diag.Label{{Span: free.NamedAt, Text: "the stack pointer"}},
			Consequence: "a change to it could be deleted as dead, and the verifier would find it undefined",
			Help:        fmt.Sprintf("add `Reserved.set(%s);`", free.Name),
		}
		if free.Class != nil {
			finding.Level, finding.Consequence = diag.Error, "under register pressure, a value would overwrite the stack pointer, with no message"
			finding.Related = append(finding.Related, diag.Label{Span: free.Class.Span(), Text: "the allocator takes it from this class"})
		}
		report(p, finding)
		return nil
	},
}
