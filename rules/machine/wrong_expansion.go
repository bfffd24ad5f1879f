package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/rules"
)

var wrongExpansion = &rules.Rule{
	ID:    "wrong-expansion",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The expansion of a pseudo that loads a constant does not load it",
		Finds: "For a pseudo that a pattern selects for any 32-bit constant, and that is always replaced by the same instructions: " +
			"shifts and masks that give some bit of the constant to none of them; a first instruction that reads the result's " +
			"register; and a sequence that holds the pseudo again.",
		Stage:       rules.Silent,
		Consequence: "The program computes with another constant, with no message.",
		Cure:        "Give the upper bits to the first instruction and all the rest to the second.",
		Example:     rules.Example{File: "MyISAExpandPseudo.cpp", Bad: "Value & 0xfff)", Good: "Value & 0xffff)"},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		for _, function := range r.Expanders() {
			if !namesConstantPseudo(r, function) {
				continue
			}
			sequences := map[*machine.Desc][]*machine.Visit{}
			var pseudos []*machine.Desc
			for _, visit := range r.FollowAll(function).Visits {
				if expanded := r.Expanding(visit.When); len(expanded) == 1 && loadsConstant(r, expanded[0]) {
					if sequences[expanded[0]] == nil {
						pseudos = append(pseudos, expanded[0])
					}
					sequences[expanded[0]] = append(sequences[expanded[0]], visit)
				}
			}
			for _, pseudo := range pseudos {
				if problem := expansionProblem(pseudo, sequences[pseudo]); problem != "" {
					report(p, diag.Finding{
						Subject:     pseudo.Name(),
						Message:     fmt.Sprintf("the expansion of %s %s", pseudo.Name(), problem),
						At:          diag.Label{Span: placeOf(sequences[pseudo][0].Builds[0])},
						Related:     recordLabel(pseudo),
						Consequence: "the register would get another value, with no message, or llc would crash in the printer",
						Help:        "build the whole constant from instructions of the machine",
					})
				}
			}
		}
		return nil
	}),
}

// namesConstantPseudo spares the walk of a function that has nothing to do with such a pseudo.
func namesConstantPseudo(r *machine.Registers, function *cppscan.Function) bool {
	for _, m := range r.ISAs {
		for _, match := range patterns.Of(m.Backend, m.Root).Rooted("ISD::Constant") {
			if desc := r.DescOf(match.Instruction()); desc != nil && loadsConstant(r, desc) && isUsedFrom(r, function, desc.Name()) {
				return true
			}
		}
	}
	return false
}

// loadsConstant reports whether a pattern selects a pseudo for any constant of 32 bits.
func loadsConstant(r *machine.Registers, desc *machine.Desc) bool {
	if !desc.Is("isPseudo") || len(desc.Operands) != 2 || r.ComputationOf(desc) == nil {
		return false
	}
	return slices.ContainsFunc(patterns.Of(desc.ISA.Backend, desc.ISA.Root).Rooted("ISD::Constant"), func(match patterns.Match) bool {
		return match.Instruction() == desc.Record && len(match.Source.Checks()) == 0 && match.Source.Type().Has("i32")
	})
}

// expansionProblem returns "" if it finds nothing wrong, and for a sequence that depends on further conditions.
func expansionProblem(pseudo *machine.Desc, sequence []*machine.Visit) string {
	var used uint32
	for i, visit := range sequence {
		b := visit.Builds[0]
		if len(visit.Builds) > 1 || !b.IsRight() || len(b.Lists) != 1 || !isOnlyAboutOpcode(visit.When) {
			return ""
		}
		if b.Desc == pseudo {
			return "builds it again"
		}
		for j, operand := range b.Lists[0].Explicit {
			switch v := operand.Written.One(); {
			case operand.Kind == machine.Register && i == 0 && operand.IsDef == flow.No && isOperandOfPseudo(v, "getReg", 0) &&
				len(operand.Step.Args) == 1:
				return "starts with " + b.Desc.Name() + ", which reads the register that it is to set"
			case operand.Kind == machine.Register:
			case operand.Kind != machine.Immediate || j >= len(b.Desc.Operands):
				return ""
			default:
				field := ^uint32(0)
				if width := fieldWidth(b.Desc, b.Desc.Operands[j]); width > 0 && width < 32 {
					field = 1<<width - 1
				}
				used |= bitsUsed(v, field)
			}
		}
	}
	if used != ^uint32(0) {
		return fmt.Sprintf("gives bit %d of the constant to no instruction", bits.TrailingZeros32(^used))
	}
	return ""
}

// isOnlyAboutOpcode reports whether the innermost condition is the test of an opcode.
func isOnlyAboutOpcode(when *flow.Condition) bool {
	for inner := range when.All() {
		if !inner.Assumed {
			return inner.Subject != nil && inner.Subject.IsResultOf("MachineInstr::getOpcode")
		}
	}
	return false
}

func isOperandOfPseudo(v *flow.Value, getter string, index int64) bool {
	n, ok := operandIndex(v.Origin().From)
	return ok && n == index && v.IsResultOf("MachineOperand::"+getter)
}

// bitsUsed returns the bits of the pseudo's constant on which some bits of a value may depend.
func bitsUsed(v *flow.Value, wanted uint32) uint32 {
	switch from := v.From; {
	case v.Kind == flow.Int:
		return 0
	case isOperandOfPseudo(v, "getImm", 1):
		return wanted
	case from != nil && from.Node.Kind == cppscan.Binary:
		n, isConstant := from.Arg(1).Int()
		if isConstant && from.Node.Text == ">>" && n >= 0 && n < 32 {
			return bitsUsed(from.Arg(0).One(), wanted<<n)
		} else if isConstant && from.Node.Text == "&" {
			return bitsUsed(from.Arg(0).One(), wanted&uint32(n)) //nolint:gosec // only these bits matter
		}
	}
	return ^uint32(0)
}
