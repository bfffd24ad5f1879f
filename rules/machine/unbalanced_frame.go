package machine

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/rules"
)

var unbalancedFrame = &rules.Rule{
	ID:    "unbalanced-frame",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The prologue and the epilogue do not undo each other",
		Finds: "Without a frame pointer, a prologue that moves the stack pointer by the size of the frame when the epilogue then builds " +
			"nothing, or the reverse. A prologue that tests `hasFP` and never writes the register that `getFrameRegister` then returns. " +
			"An epilogue that is inserted at the start of its block, or a prologue at the end. Where patterns say what the " +
			"instructions compute, the hooks are also run for a small frame, a large one and one with an `alloca`: it is a warning " +
			"if the frame gets too little room or the stack pointer does not come back, and so for `eliminateCallFramePseudoInstr`.",
		Stage:       rules.Silent,
		Consequence: "The function or its caller reads and writes the wrong part of the stack, with no message.",
		Cure:        "Make the epilogue the mirror of the prologue, and insert it before `getFirstTerminator()`.",
		Example: rules.Example{
			File: frameFile,
			Bad:  "Return = MBB.begin();",
			Good: "Return = MBB.getFirstTerminator();",
		},
	},
	Run: func(p *rules.Pass) error {
		h, err := frameHooksOf(p.Backend)
		if h == nil {
			return err
		}
		prologue, epilogue := h.newFrame(0, false).follow(h.prologue), h.newFrame(0, false).follow(h.epilogue)
		if err := cmp.Or(prologue.Incomplete, epilogue.Incomplete); err != nil {
			return err
		}
		checkPosition(p, h.prologue, prologue, "end", "at the end of its block", "begin()")
		checkPosition(p, h.epilogue, epilogue, "begin", "at the start of its block", "getFirstTerminator()")
		if h.stackRecord() == nil {
			return nil
		}
		if h.movesByFrameSize(prologue) && isIdle(epilogue) && h.mustEpilogueRestore() {
			report(p, unbalanced("epilogue", h.epilogue.NameSpan, "emitPrologue moves "+h.stack.Text+", and emitEpilogue does not move it back",
				"add the size of the frame to it"))
		} else if h.movesByFrameSize(epilogue) && isIdle(prologue) {
			report(p, unbalanced("prologue", h.prologue.NameSpan, "emitEpilogue moves "+h.stack.Text+" back, and emitPrologue never moves it",
				"make room for the frame"))
		}
		if h.checkPointerSet(p); len(p.Findings) == 0 {
			h.runFrames(p)
		}
		if len(p.Findings) == 0 {
			h.runCallFrame(p)
		}
		return nil
	},
}

func unbalanced(subject string, at source.Span, message, help string) diag.Finding {
	return diag.Finding{
		Subject: subject, Message: message, At: diag.Label{Span: at}, Help: help,
		Consequence: "the code would use the wrong part of the stack, with no message",
		Supersedes:  []diag.Consequences{{Rules: []string{wrongSlotAddress.ID}}},
	}
}

// checkPosition reports a hook whose every instruction is inserted at one end of the block, as a method of that gives it.
func checkPosition(p *rules.Pass, hook *cppscan.Function, walk *machine.Walk, method, where, instead string) {
	isElsewhere := func(visit *machine.Visit) bool { return !isInsertedAt(visit, method) }
	if len(walk.Visits) > 0 && !slices.ContainsFunc(walk.Visits, isElsewhere) && walk.First("advance") == nil {
		report(p, unbalanced(hook.Name, walk.Visits[0].Arg(1).One().Span(), hook.Name+" inserts its code "+where, "insert it at "+instead))
	}
}

func isInsertedAt(visit *machine.Visit, method string) bool {
	return visit.Form == machine.BuildMI && visit.Arg(1).One().IsResultOf("MachineBasicBlock::"+method)
}

func (h *frameHooks) movesByFrameSize(walk *machine.Walk) bool {
	return walk.First("MachineFrameInfo::getStackSize") != nil &&
		slices.ContainsFunc(writesIn(h.Registers, walk), func(w write) bool { return w.register == h.stackRecord() })
}

// isIdle reports whether a hook builds nothing but call frame information, and changes no instruction.
func isIdle(walk *machine.Walk) bool {
	return walk.Returns && walk.First("setImm", "addOperand", "ChangeToImmediate", "setStackSize") == nil &&
		!slices.ContainsFunc(walk.Visits, func(visit *machine.Visit) bool {
			return !visit.Builds[0].Opcode.Is("TargetOpcode", "CFI_INSTRUCTION")
		})
}

// mustEpilogueRestore is false if a return, or the reload of saved registers, may restore the stack pointer by itself.
// An epilogue with no code at all is taken to rely on that.
func (h *frameHooks) mustEpilogueRestore() bool {
	return h.Builds(h.epilogue) && !isDefinedBy(h.ISAOf(h.stackRecord()), "isReturn", h.stackRecord()) &&
		len(h.Hooks("TargetFrameLowering", "restoreCalleeSavedRegisters")) == 0
}

func (h *frameHooks) checkPointerSet(p *rules.Pass) {
	pointer := h.RecordOf(h.pointer)
	if pointer == nil || h.hasFP == flow.No || !h.frameRegister(false).Same(h.stack) {
		return
	}
	walk := h.newFrame(0, true).follow(h.prologue)
	writes := writesIn(h.Registers, walk)
	mayWrite := func(visit *machine.Visit) bool {
		return slices.ContainsFunc(visit.Builds, func(b *machine.Build) bool {
			return b.Desc == nil || slices.Contains(b.Desc.Implicit("Defs"), pointer) || b.Desc.NumDefs > 0 &&
				!slices.ContainsFunc(writes, func(w write) bool { return w.Build == b && !b.Desc.ISA.Overlap(w.register, pointer) })
		})
	}
	if walk.First("hasFP") != nil && walk.Returns && walk.Incomplete == nil && !slices.ContainsFunc(walk.Visits, mayWrite) &&
		walk.First("copyPhysReg") == nil {
		report(p, unbalanced(pointer.Name(), h.prologue.NameSpan, "emitPrologue never sets "+pointer.Name()+", the frame pointer",
			"copy the stack pointer to it when hasFP"))
	}
}

// runFrames runs the prologue and the epilogue, and reports the first frame for which they go wrong.
func (h *frameHooks) runFrames(p *rules.Pass) {
	for _, hasFP := range h.shapes() {
		makesRoom := false // in bytes, and not in words
		for _, size := range []int64{smallFrame, h.largest} {
			f := h.newFrame(size, hasFP)
			inside := f.enter()
			if inside.IsUnknown {
				h.skip(p, h.prologue, h.stack.Text, inside)
				break
			}
			isRoomy := max(inside.Offset, -inside.Offset) >= size
			if inside.Multiples != entry.Multiples || makesRoom && !isRoomy {
				h.reportRun(p, h.prologue, f.describe(size), inside, "move it by the size of the frame")
				return
			}
			makesRoom = isRoomy
			epilogue := f.follow(h.epilogue)
			f.Run(epilogue)
			if after := f.Get(h.stack); after.IsUnknown {
				h.skip(p, h.epilogue, h.stack.Text, after)
			} else if after != entry && h.mustEpilogueRestore() &&
				epilogue.First(operandSetters...) == nil {
				h.reportRun(p, h.epilogue, f.describe(size), after,
					"undo what emitPrologue does"+when(hasFP, ", starting from the frame pointer"))
				return
			}
		}
	}
}

func (h *frameHooks) reportRun(p *rules.Pass, hook *cppscan.Function, scene string, stack machine.Content, help string) {
	finding := unbalanced(hook.Name+" result", hook.NameSpan,
		fmt.Sprintf("for %s, %s leaves %s in %s", scene, hook.Name, h.spell(stack), h.stack.Text), help)
	finding.Level = diag.Warning
	report(p, finding)
}

// runCallFrame runs eliminateCallFramePseudoInstr around a call, in a function with an alloca.
func (h *frameHooks) runCallFrame(p *rules.Pass) {
	const argumentBytes = 32
	hooks, set := h.Hooks("TargetFrameLowering", "eliminateCallFramePseudoInstr"), patterns.Of(p.Backend, h.ISAOf(h.stackRecord()).Root)
	starts, ends := set.Rooted("ISD::CALLSEQ_START"), set.Rooted("ISD::CALLSEQ_END")
	if len(hooks) != 1 || len(starts) != 1 || len(ends) != 1 || !h.hasAlloca || starts[0].Instruction() == nil ||
		ends[0].Instruction() == nil {
		return
	}
	setup, destroy := flow.Named("", starts[0].Instruction().Name()), flow.Named("", ends[0].Instruction().Name())
	f, opcode, asksIfReserved := h.newFrame(smallFrame, true), setup, false
	f.more = func(step *flow.Step) (flow.Values, bool) {
		switch {
		case step.Calls("hasReservedCallFrame"):
			asksIfReserved = true
			return flow.Bool(false), len(h.Hooks("TargetFrameLowering", "hasReservedCallFrame")) == 0
		case step.Calls("MachineInstr::getOpcode"):
			return opcode, true
		case step.Calls("getCallFrameSetupOpcode"):
			return setup, true
		case step.Calls("getCallFrameDestroyOpcode"):
			return destroy, true
		case step.Calls("MachineOperand::getImm"):
			index, ok := operandIndex(step)
			return flow.Number(argumentBytes * (1 - min(index, 1))), ok
		}
		return flow.Number(argumentBytes), step.Calls("getFrameSize")
	}
	scene := fmt.Sprintf("a call with %d bytes of arguments after an alloca", argumentBytes)
	f.Run(f.follow(hooks[0]))
	if f.Get(h.stack) == entry && asksIfReserved && len(h.Hooks("TargetFrameLowering", "hasReservedCallFrame")) == 0 {
		finding := unbalanced("call frame", hooks[0].NameSpan, fmt.Sprintf("for %s, %s makes no room", scene, hooks[0].Name),
			"move the stack pointer by operand 0 of the pseudo")
		finding.Level = diag.Warning
		report(p, finding)
		return
	}
	opcode = destroy
	f.Run(f.follow(hooks[0]))
	if moved := f.Get(h.stack).Plus(-1, entry); moved.IsUnknown {
		h.skip(p, hooks[0], h.stack.Text, moved)
	} else if moved != (machine.Content{}) {
		finding := unbalanced("call frame", hooks[0].NameSpan,
			fmt.Sprintf("for %s, %s does not bring %s back", scene, hooks[0].Name, h.stack.Text),
			"subtract the size before the call, and add it after")
		finding.Level = diag.Warning
		report(p, finding)
	}
}
