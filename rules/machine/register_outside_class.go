package machine

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
	"backendlint/tdscan"
)

var registerOutsideClass = &rules.Rule{
	ID:    "register-outside-class",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "C++ gives an instruction a register that its operand cannot hold",
		Finds: "A physical register that is not in the class of its operand; a new virtual register whose class has no register in common " +
			"with it; and two different physical registers for operands that are tied. It checks the instructions that " +
			"`wrong-instruction-operands` can follow, but no pseudo. For a register of the same name or number " +
			"as one in the class, the output is right, and it is a note.",
		Stage:       rules.CodeGen,
		Consequence: "`-verify-machineinstrs` refuses the function. Without it, the encoder silently writes the number of another register.",
		Says: []string{
			"Illegal physical register for instruction", "Illegal virtual register for instruction", "Tied physical registers must match",
			"Two-address instruction operands must be identical",
		},
		Cure: "Use a register of the class, or the opcode that takes this one.",
		Example: rules.Example{
			File: "MyISARegisterInfo.td",
			Bad:  "FP, LR, SP, R0)>;",
			Good: "FP, LR, AT, SP, R0)>;",
		},
	},
	Run: onInstructions(func(p *rules.Pass, all *machine.Instructions) error {
		eachBuild(all, func(b *machine.Build) bool {
			if b.Mismatch() != nil || isReplaced(b.Desc.Instruction) {
				return false
			}
			for i := range b.Desc.Operands {
				if b.Holds(func(b *machine.Build) bool { return outsideClass(all, b, i) != nil }) {
					report(p, describeOutsider(all, b, i))
					return true
				}
				if b.Holds(func(b *machine.Build) bool { return untied(all, b, i) != nil }) {
					report(p, describeUntied(all, b, i))
					return true
				}
			}
			return false
		})
		return nil
	}),
}

// outsideClass returns the i-th operand, if no register that it may be is in its class.
func outsideClass(all *machine.Instructions, b *machine.Build, i int) *machine.Operand {
	if i >= len(b.Desc.Operands) || b.Desc.Operands[i].Class == nil || b.Desc.Operands[i].MayBeDef {
		return nil
	}
	members, err := b.Desc.ISA.Members(b.Desc.Operands[i].Class)
	return onEveryPath(b, i, func(given *machine.Operand) bool {
		return err == nil && given.Kind == machine.Register && !given.HasSubRegister && allOf(given.Values, func(v *flow.Value) bool {
			if len(b.Builds) > 1 && !given.Node.Span.Contains(v.Span()) { // the opcode may be chosen to suit the register
				return false
			}
			if record := all.RecordOf(v); record.IsA("Register") {
				// No verifier sees an MCInst, in which a register often stands for its number.
				return v.Origin() == v && !slices.Contains(members, record.Name()) &&
					(b.Form != machine.MCInst || !hasTwin(b.Desc, record, b.Desc.Operands[i].Class, true))
			}
			class := virtualClass(all, v)
			if class == nil {
				return false
			}
			others, err := b.Desc.ISA.Members(class)
			return err == nil && !slices.ContainsFunc(others, func(name string) bool { return slices.Contains(members, name) })
		})
	})
}

// virtualClass returns the class with which a virtual register was created, or nil.
func virtualClass(all *machine.Instructions, v *flow.Value) *tdscan.Record {
	if !v.IsResultOf("createVirtualRegister") {
		return nil
	}
	if class := all.RecordOf(v.Origin().From.Arg(0).One()); class.IsA("RegisterClass") {
		return class
	}
	return nil
}

func describeOutsider(all *machine.Instructions, b *machine.Build, i int) diag.Finding {
	info, given := b.Desc.Operands[i], outsideClass(all, b, i)
	register := all.RecordOf(given.Values[0])
	finding := diag.Finding{
		At:      diag.Label{Span: given.Node.Span},
		Related: []diag.Label{{Span: info.Class.Span(), Text: "the class"}},
		Members: []string{b.Desc.Name() + " in " + functionAt(all.Program, given.Node.Span)},
		Help:    "use a register of " + info.Class.Name() + ", or an opcode that takes this one",
	}
	what, says := "", "Illegal physical register for instruction"
	if register == nil {
		class := virtualClass(all, given.Values[0])
		what, says = "a virtual register of "+class.Name(), "Illegal virtual register for instruction"
		if members := b.Desc.ISA.MemberRecords(class); len(members) > 0 {
			register = members[0]
		}
	} else {
		what = register.Name()
	}
	finding.Consequence = verifierSays(says) + "; without it, another register would be encoded"
	if b.Form == machine.MCInst {
		finding.Consequence = "another register would be encoded, with no message"
	} else if register != nil && hasTwin(b.Desc, register, info.Class, false) {
		finding.Level, finding.Consequence = diag.Note, verifierSays(says)+"; the output is right"
	}
	finding.Subject = what + " outside " + info.Class.Name()
	finding.Message = fmt.Sprintf("%s is given %s for $%s, which must be in %s", b.Desc.Name(), what, info.Name, info.Class.Name())
	return finding
}

// hasTwin reports whether a class has a register that is written the same, as the two widths of one register often are.
// With byNumber, it is enough that it is encoded the same.
func hasTwin(desc *machine.Desc, register, class *tdscan.Record, byNumber bool) bool {
	return slices.ContainsFunc(desc.ISA.MemberRecords(class), func(member *tdscan.Record) bool {
		name, _ := member.Text("AsmName")
		other, _ := register.Text("AsmName")
		return name == other || (byNumber || desc.ISA.Overlap(member, register)) &&
			member.Field("HWEncoding").String() == register.Field("HWEncoding").String()
	})
}

// untied returns the i-th operand, if it is tied to another physical register than itself.
func untied(all *machine.Instructions, b *machine.Build, i int) *machine.Operand {
	if i >= len(b.Desc.Operands) || b.Desc.Operands[i].TiedTo < 0 || b.Form != machine.BuildMI {
		return nil
	}
	isPhysical := func(o *machine.Operand) bool { return all.RecordOf(o.Values.One()).IsA("Register") }
	def := onEveryPath(b, b.Desc.Operands[i].TiedTo, isPhysical)
	return onEveryPath(b, i, func(use *machine.Operand) bool {
		return def != nil && isPhysical(use) && !use.Values.One().Same(def.Values.One())
	})
}

func describeUntied(all *machine.Instructions, b *machine.Build, i int) diag.Finding {
	use, info := untied(all, b, i), b.Desc.Operands[i]
	return diag.Finding{
		Subject: b.Desc.Name() + " $" + info.Name,
		Members: []string{functionAt(all.Program, use.Node.Span)},
		Message: fmt.Sprintf("%s is given %s for $%s, which must be the same register as $%s",
			b.Desc.Name(), use.Values.One().Text, info.Name, b.Desc.Operands[info.TiedTo].Name),
		At:          diag.Label{Span: use.Node.Span},
		Consequence: verifierSays("Tied physical registers must match") + "; without it, the instruction would read its result's register",
		Help:        "copy the input to the result's register first",
	}
}
