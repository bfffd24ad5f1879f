package mc

import (
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var aliasNotPrinted = &rules.Rule{
	ID:    "alias-not-printed",
	Level: diag.Note,
	Doc: rules.Doc{
		Summary: "The printer never tries the aliases",
		Finds: "An `InstAlias` whose `EmitPriority` is above 0, in a backend that calls `printInstruction` and never `printAliasInstr`. " +
			"All of them are one note.",
		Stage:       rules.Silent,
		Consequence: "Assembly and disassembly show the instruction's own form, not the alias.",
		Cure: "Define `PRINT_ALIAS_INSTR` before the include of the generated printer, and call `printAliasInstr` first. " +
			"Give an alias that is only for parsing the priority 0.",
		Example: rules.Example{
			File: "MyISA.td",
			Bad:  "def : InstAlias<\"clear $rd\", (ADDI GPR:$rd, R0, 0)>;\ndef MyISAInstrInfo",
			Good: "def MyISAInstrInfo",
		},
	},
	Run: records.Check([]string{"gen-asm-writer"}, func(m *isa.ISA, found *records.Findings) error {
		for _, alias := range m.Own("InstAlias") {
			if priority, _ := alias.Int("EmitPriority"); priority < 1 {
				continue
			}
			if set := encoding.Of(m); !set.Calls("printInstruction") || set.Calls("printAliasInstr") {
				return nil
			}
			if err := cxx.Of(m.Backend).Damaged(); err != nil {
				return err
			}
			found.Report(diag.Finding{
				Subject:     "printAliasInstr",
				Message:     "this alias is meant to be printed, but nothing calls printAliasInstr",
				At:          diag.Label{Span: alias.Span()},
				Consequence: "the instruction's own form would be printed instead",
				Help:        "in printInst, write `if (!printAliasInstr(...)) printInstruction(...);`, or give the alias the priority 0",
			})
			break
		}
		return nil
	}),
}
