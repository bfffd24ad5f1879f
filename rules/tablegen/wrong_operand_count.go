package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var wrongOperandCount = &rules.Rule{
	ID:    "wrong-operand-count",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A node or an instruction in a pattern has the wrong number of operands",
		Finds: "An `SDNode` whose operands are not as many as its type profile says, a `PatFrag` likewise, and an instruction " +
			"that a `Pat` or a `PseudoInstExpansion` gives too few or too many. Past 2,000 `Pat`s, the first turn of a " +
			"`foreach` stands for the rest, here and in the other rules about patterns.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"node requires exactly … operands!",
			"fragment requires … operands!",
			"expects more than the provided … operands!",
			"operands but expected only",
			"has the wrong number of operands",
		},
		Cure:    "Give it the operands that it declares. Outputs are not written in a `Pat`.",
		Example: rules.Example{File: instructionsFile, Bad: "(ADDI simm16:$imm)", Good: "(ADDI R0, simm16:$imm)"},
	},
	Run: records.Check(isa.PatternReaders, func(m *isa.ISA, found *records.Findings) error {
		add := func(record *tdscan.Record, fault isa.CountFault, says string) {
			name := isa.Label(fault.Operator)
			found.Add(record, name, diag.Finding{
				Message:     fmt.Sprintf("%s takes %d operands, but is given %d in %s", name, fault.Takes, fault.Given, isa.Label(record)),
				At:          diag.Label{Span: m.Locate(record, fault.Field, name)},
				Related:     []diag.Label{{Span: fault.Operator.Span(), Text: "defined here"}},
				Consequence: records.Refused(says),
				Help:        "give it the operands that it declares",
			})
		}
		check := m.CountChecker()
		for _, s := range m.Selections() {
			switch fault, ok := check(s); {
			case !ok:
			case fault.Operator.IsA("SDNode"):
				add(s.Record, fault, fmt.Sprintf("node requires exactly %d operands!", fault.Takes))
			case !fault.Operator.IsA("Instruction"):
				add(s.Record, fault, fmt.Sprintf("fragment requires %d operands!", fault.Takes))
			case fault.Given < fault.Takes:
				add(s.Record, fault, fmt.Sprintf("expects more than the provided %d operands!", fault.Given))
			default:
				add(s.Record, fault, fmt.Sprintf("was provided %d operands but expected only %d!", fault.Given, fault.Takes))
			}
		}
		for _, pseudo := range m.Own("PseudoInstExpansion") {
			result, given := m.Expansion(pseudo)
			if result == nil || !m.Feeds("gen-pseudo-lowering") {
				continue
			}
			if operands, ok := m.SoundOperands(result); ok && len(operands) != given {
				add(pseudo, isa.CountFault{Operator: result.Record, Field: "ResultInst", Given: given, Takes: len(operands)}, "result operator has the wrong number of operands")
			}
		}
		return nil
	}),
}
