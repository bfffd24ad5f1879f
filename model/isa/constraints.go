package isa

import (
	"slices"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// Constraint is one entry of an instruction's Constraints.
type Constraint struct {
	Text string
	// Names holds the operands as written, such as "$addr.base": two for a tie, one for @earlyclobber, and none if it is neither.
	Names []string
}

// Constraints splits an instruction's Constraints.
func Constraints(inst *td.Instruction) []Constraint {
	text, _ := inst.Text("Constraints")
	var all []Constraint
	for entry := range strings.SplitSeq(text, ",") {
		if entry == "" {
			continue
		}
		constraint := Constraint{Text: entry}
		if rest, ok := strings.CutPrefix(strings.TrimSpace(entry), "@earlyclobber"); ok {
			constraint.Names = []string{strings.TrimSpace(rest)}
		} else if left, right, ok := strings.Cut(entry, "="); ok {
			constraint.Names = []string{strings.TrimSpace(left), strings.TrimSpace(right)}
		}
		all = append(all, constraint)
	}
	return all
}

// OperandRef is one machine operand: an entry of the operand lists, and a part of it.
type OperandRef struct {
	Operand, Part int
	IsWhole       bool // no part was named
}

// Resolve finds what a name such as "$rd" or "$addr.base" stands for. Operand or Part is -1 if there is none of that name.
func Resolve(operands []td.Operand, written string) OperandRef {
	name, part, isDotted := strings.Cut(strings.TrimPrefix(written, "$"), ".")
	i := IndexOf(operands, name)
	switch {
	case i >= 0 && isDotted:
		return OperandRef{i, slices.IndexFunc(operands[i].Parts(), func(arg tdscan.DagArg) bool { return arg.Name == part }), false}
	case i >= 0 && operands[i].Name != name:
		return OperandRef{i, slices.Index(operands[i].PartNames, name), false}
	}
	return OperandRef{i, 0, true}
}

// Tie says that an input is the same register as an output.
type Tie struct{ Out, In OperandRef }

// Ties returns the tied operands of an instruction. It reports false if some are not known, or name no operand.
func Ties(inst *td.Instruction) ([]Tie, bool) {
	operands, ok := inst.Operands()
	var ties []Tie
	for _, constraint := range Constraints(inst) {
		if len(constraint.Names) != 2 {
			ok = ok && len(constraint.Names) == 1
			continue
		}
		tie := Tie{Resolve(operands, constraint.Names[0]), Resolve(operands, constraint.Names[1])}
		if tie.In.Operand < tie.Out.Operand {
			tie = Tie{tie.In, tie.Out}
		}
		if min(tie.Out.Operand, tie.Out.Part, tie.In.Part) < 0 {
			return nil, false
		}
		ties = append(ties, tie)
	}
	return ties, ok && inst.Field("Constraints").State() != tdscan.NotKnown
}
