package machine

import (
	"cmp"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
	"backendlint/tdscan"
)

var unbalancedFrame = &rules.Rule{
	ID:    "unbalanced-frame",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The prologue and the epilogue do not undo each other",
		Finds: "Without a frame pointer, a prologue that moves the stack pointer by the size of the frame when the epilogue then builds " +
			"nothing, " +
			"or the reverse. A prologue that tests `hasFP` and never writes the register that `getFrameRegister` then returns. An " +
			"epilogue that is inserted at the start of its block, or a prologue at the end.",
		Stage:       rules.Silent,
		Consequence: "The function or its caller reads and writes the wrong part of the stack, with no message.",
		Cure:        "Make the epilogue the mirror of the prologue, and insert it before `getFirstTerminator()`.",
		Example: rules.Example{
			File: "MyISAFrameLowering.cpp",
			Bad:  "Return = MBB.begin();",
			Good: "Return = MBB.getFirstTerminator();",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		prologues, epilogues := r.Hooks("TargetFrameLowering", "emitPrologue"), r.Hooks("TargetFrameLowering", "emitEpilogue")
		if len(prologues) != 1 || len(epilogues) != 1 {
			return nil
		}
		prologue, epilogue := followFrame(r, prologues[0], false), followFrame(r, epilogues[0], false)
		if err := cmp.Or(prologue.Incomplete, epilogue.Incomplete); err != nil {
			return err
		}
		checkPosition(p, prologues[0], prologue, "end", "at the end of its block", "begin()")
		checkPosition(p, epilogues[0], epilogue, "begin", "at the start of its block", "getFirstTerminator()")
		stack := r.RecordOf(r.Arguments("setStackPointerRegisterToSaveRestore", 0).One())
		// An epilogue with no code at all may rely on a return that restores the stack pointer.
		if movesByFrameSize(r, prologue, stack) && isIdle(epilogue) && r.Builds(epilogues[0]) && !isWrittenOnReturn(r, stack) {
			reportUnbalanced(p, "epilogue", epilogues[0].NameSpan, "emitPrologue moves "+stack.Name()+", and emitEpilogue does not move it back",
				"add the size of the frame to it")
		} else if movesByFrameSize(r, epilogue, stack) && isIdle(prologue) {
			reportUnbalanced(p, "prologue", prologues[0].NameSpan, "emitEpilogue moves "+stack.Name()+" back, and emitPrologue never moves it",
				"make room for the frame")
		}
		checkFramePointerSet(p, r, prologues[0], stack)
		return nil
	}),
}

func givenFP(hasFP bool) flow.Given {
	return func(step *flow.Step) (flow.Values, bool) { return flow.Bool(hasFP), step.Calls("hasFP", "hasFPImpl") }
}

func followFrame(r *machine.Registers, hook *cppscan.Function, hasFP bool) *machine.Walk {
	return r.Follow(hook, flow.Options{Enter: r.Builds, Given: givenFP(hasFP)})
}

func reportUnbalanced(p *rules.Pass, subject string, at source.Span, message, help string) {
	report(p, diag.Finding{
		Subject: subject, Message: message, At: diag.Label{Span: at}, Help: help,
		Consequence: "the code would use the wrong part of the stack, with no message",
	})
}

// checkPosition reports a hook whose every instruction is inserted at one end of the block, as a method of that gives it.
func checkPosition(p *rules.Pass, hook *cppscan.Function, walk *machine.Walk, method, where, instead string) {
	isThere := func(visit *machine.Visit) bool {
		return visit.Form == machine.BuildMI && visit.Arg(1).One().IsResultOf("MachineBasicBlock::"+method)
	}
	if len(walk.Visits) > 0 && !slices.ContainsFunc(walk.Visits, func(visit *machine.Visit) bool { return !isThere(visit) }) &&
		walk.First("advance") == nil {
		reportUnbalanced(p, hook.Name, walk.Visits[0].Arg(1).One().Span(), hook.Name+" inserts its code "+where, "insert it at "+instead)
	}
}

func movesByFrameSize(r *machine.Registers, walk *machine.Walk, stack *tdscan.Record) bool {
	return stack != nil && walk.First("MachineFrameInfo::getStackSize") != nil &&
		slices.ContainsFunc(writesIn(r, walk), func(w write) bool { return w.register == stack })
}

// isIdle reports whether a hook builds nothing but call frame information, and changes no instruction.
func isIdle(walk *machine.Walk) bool {
	return walk.Returns && walk.First("setImm", "addOperand", "ChangeToImmediate", "setStackSize") == nil &&
		!slices.ContainsFunc(walk.Visits, func(visit *machine.Visit) bool {
			return !visit.Builds[0].Opcode.Is("TargetOpcode", "CFI_INSTRUCTION")
		})
}

// isWrittenOnReturn reports whether a return, or the reload of saved registers, may restore the stack pointer by itself.
func isWrittenOnReturn(r *machine.Registers, stack *tdscan.Record) bool {
	return isListed(r.ISAOf(stack), "isReturn", "Defs", stack) || len(r.Hooks("TargetFrameLowering", "restoreCalleeSavedRegisters")) > 0
}

func checkFramePointerSet(p *rules.Pass, r *machine.Registers, prologue *cppscan.Function, stack *tdscan.Record) {
	for _, hook := range r.Hooks("TargetRegisterInfo", "getFrameRegister") {
		frame := r.RecordOf(flow.Walk(r.Program, hook, flow.Options{Enter: flow.Small, Given: givenFP(true)}).Result.One())
		without := r.RecordOf(flow.Walk(r.Program, hook, flow.Options{Enter: flow.Small, Given: givenFP(false)}).Result.One())
		walk := followFrame(r, prologue, true)
		if frame == nil || frame == without || without != stack || walk.First("hasFP") == nil || walk.Incomplete != nil || neverHasFP(r) {
			continue
		}
		mayWrite := func(visit *machine.Visit) bool {
			return slices.ContainsFunc(visit.Builds, func(b *machine.Build) bool {
				if b.Desc == nil || slices.Contains(b.Desc.Implicit("Defs"), frame) {
					return true
				}
				return b.Desc.NumDefs > 0 && !slices.ContainsFunc(writesIn(r, walk),
					func(w write) bool { return w.Build == b && !b.Desc.ISA.Overlap(w.register, frame) })
			})
		}
		if !slices.ContainsFunc(walk.Visits, mayWrite) && walk.First("copyPhysReg") == nil {
			reportUnbalanced(p, frame.Name(), prologue.NameSpan, "emitPrologue never sets "+frame.Name()+", the frame pointer",
				"copy the stack pointer to it when hasFP")
		}
	}
}

func neverHasFP(r *machine.Registers) bool {
	return slices.ContainsFunc(slices.Concat(r.Hooks("TargetFrameLowering", "hasFP"), r.Hooks("TargetFrameLowering", "hasFPImpl")),
		func(hook *cppscan.Function) bool {
			n, ok := flow.Walk(r.Program, hook, flow.Options{Enter: flow.Small}).Result.Int()
			return ok && n == 0
		})
}
