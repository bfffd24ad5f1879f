package selection

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var wrongOperandCount = &rules.Rule{
	ID:    "wrong-operand-count",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A node or an instruction in a pattern has the wrong number of operands",
		Finds: "An `SDNode` whose operands are not as many as its type profile says; likewise a `PatFrag`, an intrinsic or a " +
			"transform; and an instruction that a `Pat` or a `PseudoInstExpansion` gives too few or too many.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"node requires exactly … operands!",
			"fragment requires … operands!",
			"expects more than the provided … operands!",
			"operands but expected only",
			"expects … operands, not … operands!",
			"requires one operand!",
			"has the wrong number of operands",
		},
		Cure:    "Give it the operands that it declares. Outputs are not written in a `Pat`.",
		Example: rules.Example{File: instructionsFile, Bad: "(ADDI simm16:$imm)", Good: "(ADDI R0, simm16:$imm)"},
	},
	Run: onPatterns(isa.PatternReaders, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		for _, fault := range slices.Concat(faultsOf(set, patterns.WrongCount), expansionCountFaults(m)) {
			if inst := m.Instruction(fault.Operator); inst != nil {
				if _, sound := m.SoundOperands(inst); !sound {
					continue
				}
			}
			name := isa.Label(fault.Operator)
			found.Add(fault.Record, name, diag.Finding{
				Message:     fmt.Sprintf("%s takes %d operands, but is given %d in %s", name, fault.Takes, fault.Given, isa.Label(fault.Record)),
				At:          diag.Label{Span: m.Locate(fault.Record, fault.Field, name)},
				Related:     []diag.Label{{Span: fault.Operator.Span(), Text: "defined here"}},
				Consequence: records.Refused(fault.Tblgen),
				Help:        "give it the operands that it declares",
			})
		}
	}),
}

func expansionCountFaults(m *isa.ISA) []*patterns.Fault {
	if !m.Feeds("gen-pseudo-lowering") {
		return nil
	}
	var faults []*patterns.Fault
	for _, pseudo := range m.Own("PseudoInstExpansion") {
		result, _ := pseudo.Dag("ResultInst")
		inst := m.Instruction(result.Operator)
		if inst == nil {
			continue
		}
		if operands, known := inst.Operands(); known && len(operands) != len(result.Args) {
			faults = append(faults, &patterns.Fault{
				Record: pseudo, Field: "ResultInst", Operator: inst.Record, Given: len(result.Args), Takes: len(operands),
				Tblgen: "result operator has the wrong number of operands",
			})
		}
	}
	return faults
}
