package isa

import (
	"backendlint/model/td"
	"backendlint/tdscan"
)

// CountFault is a node or an instruction that is given the wrong number of operands.
type CountFault struct {
	Operator     *tdscan.Record
	Field        string // the one in which it is used
	Given, Takes int
}

// CountChecker returns a function that finds the first CountFault of a pattern. It is not safe for concurrent use.
func (m *ISA) CountChecker() func(*Selection) (CountFault, bool) {
	arities := map[*tdscan.Record]int{}
	return func(s *Selection) (fault CountFault, found bool) {
		check := func(n node, field string, takes int) {
			if takes >= 0 && takes != n.args.Len() && !found {
				fault, found = CountFault{n.record, field, n.args.Len(), takes}, true
			}
		}
		for _, tree := range s.Source {
			walk(tree, "", func(n node) {
				if !n.isDag || n.record == nil {
					return
				}
				if _, ok := arities[n.record]; !ok {
					arities[n.record] = arity(n.record)
				}
				check(n, s.Field(), arities[n.record])
			})
		}
		if s.IsPat {
			walk(s.Result, "", func(n node) {
				if inst := m.Instruction(n.record); n.isDag && inst != nil {
					check(n, "ResultInstrs", m.operandsTaken(inst, n.args))
				}
			})
		}
		return fault, found && !s.isDisabled()
	}
}

// arity is negative for an operator that takes any number of operands, or an unknown one.
func arity(operator *tdscan.Record) int {
	if operator.IsA("SDNode") {
		profile, _ := operator.Def("TypeProfile")
		if operands, state := profile.Int("NumOperands"); state == tdscan.Present {
			return int(operands)
		}
	} else if operands, state := operator.Dag("Operands"); state == tdscan.Present && isFragment(operator) {
		return len(operands.Args)
	}
	return -1
}

func isFragment(record *tdscan.Record) bool { return record.IsA("PatFrags") || record.IsA("PatFrag") }

// operandsTaken returns how many of the arguments an instruction consumes in a result, or -1.
// A complex operand takes one argument for each part, unless one argument gives them all.
func (m *ISA) operandsTaken(inst *td.Instruction, args tdscan.Args) int {
	operands, ok := m.SoundOperands(inst)
	if !ok || inst.IsVariadic() {
		return -1
	}
	taken, optional := 0, 0
	for _, operand := range operands {
		switch kind := m.TypeOf(operand); {
		case kind.HasDefault:
			optional += kind.Width
		case operand.IsOut:
		case kind.Width == 1:
			taken++
		case optional > 0:
			taken, optional = taken+1, optional+kind.Width-1
		case taken < args.Len() && m.partsGiven(args.At(taken)) < kind.Width:
			taken += kind.Width
		default:
			taken++
		}
	}
	return min(max(taken, args.Len()), taken+optional)
}

func (m *ISA) partsGiven(arg tdscan.DagArg) int {
	n := uncast(arg.Value)
	if n.record.IsA("ComplexPattern") {
		parts, _ := n.record.Int("NumOperands")
		return int(parts)
	}
	return m.TypeOf(td.Operand{Type: n.record}).Width
}

// Expansion returns the instruction that a PseudoInstExpansion gives, and how many operands it is given.
func (m *ISA) Expansion(pseudo *tdscan.Record) (*td.Instruction, int) {
	result, _ := pseudo.Dag("ResultInst")
	return m.Instruction(result.Operator), len(result.Args)
}
