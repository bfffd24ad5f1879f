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
	Doc: rules.Doc{
		Summary: "The register allocator may hand out the stack pointer",
		Finds: "The register that is given to `setStackPointerRegisterToSaveRestore`, when it is in an allocatable class that the C++ " +
			"uses, and `getReservedRegs` reserves neither it nor a register that overlaps it.",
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
		report(p, diag.Finding{
			Subject: free.Name.Base(),
			Message: fmt.Sprintf("getReservedRegs does not reserve %s, the stack pointer", free.Name),
			At:      diag.Label{Span: free.Reserver.NameSpan},
			Related: []diag.Label{
				{Span: free.NamedAt, Text: "the stack pointer"},
				{Span: free.Class.Span(), Text: "the allocator takes it from this class"},
			},
			Consequence: "under register pressure, a value would overwrite the stack pointer, with no message",
			Help:        fmt.Sprintf("add `Reserved.set(%s);`", free.Name),
		})
		return nil
	},
}
