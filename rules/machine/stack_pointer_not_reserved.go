package machine

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
)

var stackPointerNotReserved = &rules.Rule{
	ID:    "stack-pointer-not-reserved",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "getReservedRegs does not reserve the stack pointer or the frame pointer",
		Finds: "The register that is given to `setStackPointerRegisterToSaveRestore`, or one that `getFrameRegister` returns and the " +
			"prologue writes, when `getReservedRegs` does not reserve it. It is an error when an allocatable class holds the register. " +
			"Otherwise it is a warning, for the stack pointer.",
		Stage:       rules.Silent,
		Consequence: "Under register pressure a value is put in the register, and changes to it may be deleted as dead.",
		Cure:        "Reserve it in `getReservedRegs`.",
		Example: rules.Example{
			File: registerInfoFile,
			Bad:  "  Reserved.set(MyISA::AT);\n",
			Good: "  Reserved.set(MyISA::AT);\n  Reserved.set(MyISA::SP);\n",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if r.Hook == nil {
			return nil
		}
		isRegister := func(v *flow.Value) bool { return r.RecordOf(v).IsA("Register") }
		isFree := func(v *flow.Value) bool { return isRegister(v) && r.IsReserved(r.RecordOf(v)) == flow.No }
		stack := r.Arguments("setStackPointerRegisterToSaveRestore", 0)
		if allOf(stack, isFree) { // of two widths of one register, it is enough to reserve either
			reportUnreserved(p, r, stack[0], "stack pointer")
		} else if only := onlyReservation(r, stack.One()); only != nil && !only.When.IsSure() && !only.When.IsLoop() {
			reportUnreserved(p, r, stack[0], "stack pointer", diag.Label{Span: only.Node.Span, Text: "this does not always run"})
		}
		for _, hook := range r.Hooks("TargetRegisterInfo", "getFrameRegister") {
			for _, v := range flow.Walk(r.Program, hook, flow.Options{Enter: flow.Small}).Result {
				if isFree(v) && !stack.Has(v) && r.AllocatableClassOf(r.RecordOf(v)) != nil && isWrittenByPrologue(r, v) {
					reportUnreserved(p, r, v, "frame pointer")
				}
			}
		}
		if r.Doubt != nil && slices.ContainsFunc(stack, func(v *flow.Value) bool {
			return isRegister(v) && !slices.ContainsFunc(r.Reservations, func(each machine.Reservation) bool {
				return r.ISAOf(each.Register).Overlap(each.Register, r.RecordOf(v))
			})
		}) {
			return r.Doubt
		}
		return nil
	}),
}

// onlyReservation returns the one step that reserves a register, or nil.
func onlyReservation(r *machine.Registers, v *flow.Value) *flow.Step {
	register := r.RecordOf(v)
	steps := slices.DeleteFunc(slices.Clone(r.Reservations), func(each machine.Reservation) bool {
		return register == nil || !r.ISAOf(register).Overlap(each.Register, register)
	})
	if r.Doubt != nil || len(steps) != 1 {
		return nil
	}
	return steps[0].Step
}

func isWrittenByPrologue(r *machine.Registers, register *flow.Value) bool {
	for _, hook := range r.Hooks("TargetFrameLowering", "emitPrologue") {
		if slices.ContainsFunc(writesIn(r, r.FollowAll(hook)),
			func(w write) bool { return w.register == r.RecordOf(register) }) {
			return true
		}
	}
	return false
}

func reportUnreserved(p *rules.Pass, r *machine.Registers, register *flow.Value, role string, more ...diag.Label) {
	finding := diag.Finding{
		Level:       diag.Warning,
		Subject:     register.Text,
		Message:     fmt.Sprintf("getReservedRegs does not reserve %s, the %s", register, role),
		At:          diag.Label{Span: r.Hook.NameSpan},
		Related:     append([]diag.Label{{Span: register.Span(), Text: "the " + role}}, more...),
		Consequence: "a change to it could be deleted as dead, and the verifier would find it undefined",
		Help:        fmt.Sprintf("add `Reserved.set(%s);`", register),
		Supersedes:  []diag.Consequences{{Rules: []string{clobberedRegister.ID}, Subject: register.Text}},
	}
	if class := r.AllocatableClassOf(r.RecordOf(register)); class != nil {
		finding.Level, finding.Consequence = diag.Error, "under register pressure, a value would overwrite the "+role+", with no message"
		finding.Related = append(finding.Related, diag.Label{Span: class.Span(), Text: "the allocator takes it from this class"})
	}
	report(p, finding)
}
