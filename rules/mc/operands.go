package mc

import (
	"slices"

	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/td"
)

// compareOperands returns the operands that only the asm string has, and those that only Inst has, by their index.
// An operand counts for those that are tied to it, and one that can be only a single register needs neither.
func compareOperands(m *isa.ISA, e *encoding.Encoding) (onlyPrinted, onlyEncoded []int) {
	operands, _ := e.Operands()
	printed, encoded := isa.Printed(e.Instruction), make([]bool, len(operands))
	for _, field := range e.Fields {
		if field.Operand < 0 {
			return nil, nil
		}
		encoded[field.Operand] = true
	}
	if printed == nil || slices.Equal(printed, encoded) || e.Overflow != nil || e.IsAdditional() || !e.StandsForItself() {
		return nil, nil
	}
	ties, known := isa.Ties(e.Instruction)
	has := func(set []bool, i int) bool {
		return set[i] || slices.ContainsFunc(ties, func(tie isa.Tie) bool {
			return tie.In.Operand == i && set[tie.Out.Operand] || tie.Out.Operand == i && set[tie.In.Operand]
		})
	}
	for i, operand := range operands {
		switch {
		case !known || has(printed, i) == has(encoded, i) || mayBeOneRegister(m, operand):
		case printed[i]:
			onlyPrinted = append(onlyPrinted, i)
		case encoded[i]:
			onlyEncoded = append(onlyEncoded, i)
		}
	}
	return onlyPrinted, onlyEncoded
}

func mayBeOneRegister(m *isa.ISA, operand td.Operand) bool {
	class := m.TypeOf(operand).Class
	if class == nil {
		return operand.Type.IsA("RegClassByHwMode") || operand.Type.IsA("RegisterOperand")
	}
	members, err := m.Members(class)
	return err != nil || len(members) <= 1
}
