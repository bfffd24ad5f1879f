package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

var duplicateEncoding = &rules.Rule{
	ID:    "duplicate-encoding",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Two instructions have one encoding",
		Finds: "Two instructions of one size and `DecoderNamespace` with the same fixed bits. Without a disassembler, those " +
			"that share a mnemonic, or differ in `Predicates`, are let pass, and so is one that is only another spelling. " +
			"`isCodeGenOnly` and `isAsmParserOnly` exempt an instruction.",
		Stage:       rules.Silent,
		Consequence: "The machine runs one instruction in place of the other. Only `-gen-disassembler` notices.",
		Says:        []string{"Decoding conflict encountered", "Decoding Conflict:"},
		Cure:        "Correct the opcode. For a second spelling, use an `InstAlias` or `isCodeGenOnly`.",
		Example:     rules.Example{File: instructionsFile, Bad: "AluRR<0x20, \"sne\"", Good: "AluRR<0x21, \"sne\""},
	},
	Run: onRecords([]string{"gen-emitter", "gen-disassembler"}, func(m *isa.ISA, found *flaws) error {
		all := m.SameEncodings()
		// Three instructions with one encoding are no slip of the pen: a class leaves something out.
		for i, twins := range all {
			if slices.ContainsFunc(all[:i], func(other isa.Twins) bool { return other.First == twins.First }) {
				found.concerns = func(*tdscan.Record, string) bool { return false }
				break
			}
		}
		for _, twins := range all {
			first, second := twins.First, twins.Second
			finding := diag.Finding{
				Message:     second.Name() + " has the same encoding as " + first.Name(),
				At:          diag.Label{Span: second.Span()},
				Related:     []diag.Label{{Span: first.Span(), Text: "the first"}},
				Consequence: "llc would silently emit the same machine code for both",
				Help:        "correct the opcode; if it is another spelling, make it an InstAlias or isCodeGenOnly",
			}
			if twins.Undecodable && m.RefusesConflicts() {
				finding.Consequence = refused("Decoding conflict encountered")
			} else if !twins.Differ {
				finding.Level, finding.Consequence = diag.Warning, "the disassembler would decode neither: Decoding Conflict"
			}
			found.add(second.Record, "", finding)
		}
		return nil
	}),
}
