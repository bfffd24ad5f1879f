package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
)

var wrongSlotAddress = &rules.Rule{
	ID:    "wrong-slot-address",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "eliminateFrameIndex gives a stack slot an address that is not its own",
		Finds: "A hook that changes the frame index of a spill to a register, and then its offset, is run with constants, where " +
			"patterns say what the instructions that it builds compute. It is reported if the address does not follow the " +
			"slot's offset, near or far; if, " +
			"after the prologue, it moves with the size of the frame or with an `alloca`, or rests on a frame pointer that was not " +
			"set, as for the slot that it is saved in; and if the offset is looked for in another operand than a spill has it in.",
		Stage:       rules.Silent,
		Consequence: "Locals and spills overwrite each other or the caller's frame, with no message.",
		Cure: "Add `getObjectOffset` to the stack pointer as it was on entry: to the stack pointer plus `getStackSize`, or to what " +
			"the prologue put in the frame pointer.",
		Example: rules.Example{File: registerInfoFile, Bad: "", Good: "    Offset = 0;\n"},
	},
	Run: func(p *rules.Pass) error {
		h, err := frameHooksOf(p.Backend)
		if h == nil || h.stackRecord() == nil {
			return err
		}
		hooks := h.Hooks("TargetRegisterInfo", "eliminateFrameIndex")
		if len(hooks) != 1 || len(hooks[0].Params) < 3 {
			return nil
		}
		e := eliminator{frameHooks: h, pass: p, hook: hooks[0]}
		if e.spill, e.afterIndex = spillWithOffset(h.Registers); e.spill == nil {
			return nil
		}
		for _, problem := range []func() string{e.operandProblem, e.offsetProblem, e.frameProblem, e.savedPointerProblem} {
			if message := problem(); message != "" {
				report(p, diag.Finding{
					Subject:     e.hook.Name,
					Message:     message,
					At:          diag.Label{Span: e.hook.NameSpan},
					Consequence: "the code would read and write the wrong part of the stack, with no message",
					Help:        "make the base and the offset add up to the stack pointer on entry, plus the slot's offset",
				})
				break
			}
		}
		return nil
	},
}

type eliminator struct {
	*frameHooks
	pass *rules.Pass
	hook *cppscan.Function
	// spill is the instruction for which the hook is run, and afterIndex counts its operands after the frame index.
	spill      *machine.Build
	afterIndex int
	// isSaveSlot says that the slot is that of a callee-saved register.
	isSaveSlot bool
}

// spillWithOffset returns the first spill that has a constant right after its frame index, or nil.
func spillWithOffset(r *machine.Registers) (spill *machine.Build, afterIndex int) {
	for _, hook := range r.Hooks("TargetInstrInfo", "storeRegToStackSlot") {
		for _, visit := range r.FollowAll(hook).Visits {
			b := visit.Builds[0]
			if !b.IsRight() || len(b.Lists) != 1 || b.Desc.Is("isPseudo") {
				continue
			}
			operands := b.Lists[0].Explicit
			at := slices.IndexFunc(operands, func(o machine.Operand) bool { return o.Kind == machine.FrameIndex })
			if at >= 0 && at+1 < len(operands) && operands[at+1].Kind == machine.Immediate {
				return b, len(operands) - at - 1
			}
		}
	}
	return nil, 0
}

// The numbers with which eliminateFrameIndex is run.
const (
	indexOperand = 1
	nearSlot     = -32
	nextSlot     = -48
)

// rewrite runs the hook for a slot. It returns the steps that set the base and the offset, of which the second may be nil,
// or two nils if the hook does anything else to the instruction.
func (e eliminator) rewrite(f *frame, slot int64) (base, offset *flow.Step) {
	f.more = func(step *flow.Step) (flow.Values, bool) {
		switch name := step.Node.Ident(); name {
		case "getOpcode":
			return flow.Values{e.spill.Opcode}, step.Calls("MachineInstr::getOpcode")
		case "getObjectOffset":
			return flow.Number(slot), step.Calls(name)
		case "getIndex", "getFrameIdx":
			return flow.Number(1), step.Calls("MachineOperand::getIndex", "CalleeSavedInfo::getFrameIdx")
		case "getCalleeSavedInfo":
			return flow.ListOf(flow.Values{{}}), e.isSaveSlot && step.Calls(name)
		}
		return flow.Number(0), step.Calls("MachineOperand::getImm")
	}
	walk := f.follow(e.hook, nil, flow.Number(0), flow.Number(indexOperand))
	f.Run(walk)
	bases, offsets := slices.Collect(walk.Calls("ChangeToRegister")), slices.Collect(walk.Calls("ChangeToImmediate", "setImm"))
	if len(bases) != 1 || len(offsets) > 1 || walk.Incomplete != nil || !walk.Returns || walk.First(erasers...) != nil ||
		walk.First("addOperand", "removeOperand", "RemoveOperand", "MachineInstrBuilder") != nil ||
		slices.ContainsFunc(slices.Concat(bases, offsets), func(step *flow.Step) bool { return !step.When.IsSure() }) {
		return nil, nil
	}
	return bases[0], append(offsets, nil)[0]
}

// origin returns the address that the hook gives a slot, less the slot's offset.
func (e eliminator) origin(f *frame, slot int64) machine.Content {
	base, offset := e.rewrite(f, slot)
	n, ok := int64(0), base != nil
	if offset != nil {
		n, ok = offset.Arg(0).Int()
	}
	origin := machine.Content{IsUnknown: true}
	if ok {
		origin = f.Get(base.Arg(0).One()).Plus(1, machine.Content{Offset: n - slot})
	}
	if origin.IsUnknown {
		e.skip(e.pass, e.hook, "the address of a slot", origin)
	}
	return origin
}

// operandProblem compares where the hook puts the offset with where a spill has it.
func (e eliminator) operandProblem() string {
	_, offset := e.rewrite(e.newFrame(smallFrame, e.shapes()[0]), nearSlot)
	index, ok := operandIndex(offset)
	if !ok || index != indexOperand && index-indexOperand <= int64(e.afterIndex) {
		return ""
	}
	return fmt.Sprintf("%s puts the offset %d operands after the frame index, and a spill with %s has it right after",
		e.hook.Name, index-indexOperand, e.spill.Desc.Name())
}

// offsetProblem tries slots at both ends of the largest frame.
func (e eliminator) offsetProblem() string {
	hasFP := e.shapes()[0]
	originOf := func(slot int64) machine.Content { return e.origin(e.newFrame(e.largest, hasFP), slot) }
	for _, end := range []int64{0, smallFrame - e.largest} {
		near, next := originOf(end+nearSlot), originOf(end+nextSlot)
		switch step := next.Plus(-1, near); step {
		case machine.Content{Offset: nearSlot - nextSlot}:
			return fmt.Sprintf("in a frame of %d bytes, %s gives the slots at %d and %d the same address", e.largest, e.hook.Name,
				end+nearSlot, end+nextSlot)
		case machine.Content{}: // any other step may be that of offsets in words
			far := smallFrame - e.largest - end + nearSlot
			if other := originOf(far); !other.IsUnknown && other != near {
				return fmt.Sprintf("in a frame of %d bytes, %s does not put the slots at %d and %d that far apart", e.largest, e.hook.Name,
					end+nearSlot, far)
			}
			return ""
		}
	}
	return ""
}

// frameProblem tries one slot in several frames, after their prologues.
func (e eliminator) frameProblem() string {
	for _, hasFP := range e.shapes() {
		originIn := func(size int64) machine.Content {
			f := e.newFrame(size, hasFP)
			inside := f.enter()
			if inside.IsUnknown {
				e.skip(e.pass, e.prologue, e.stack.Text, inside)
			}
			if inside.IsUnknown || max(inside.Offset, -inside.Offset) < size {
				return machine.Content{IsUnknown: true}
			}
			return e.origin(f, nearSlot)
		}
		small := originIn(smallFrame)
		if small.IsUnknown || e.origin(e.newFrame(smallFrame, hasFP), nextSlot) != e.origin(e.newFrame(smallFrame, hasFP), nearSlot) {
			continue
		}
		address := func(origin machine.Content) string { return e.spell(origin.Plus(1, machine.Content{Offset: nearSlot})) }
		scene := e.newFrame(0, hasFP).describe
		if small.Multiples != entry.Multiples || small.Offset <= -allocaSize/2 {
			return fmt.Sprintf("for %s, %s puts the slot at %d at %s", scene(smallFrame), e.hook.Name, nearSlot, address(small))
		}
		if medium := originIn(mediumFrame); !medium.IsUnknown && medium != small {
			return fmt.Sprintf("for %s, %s puts the slot at %d at %s, and for one of %d bytes at %s", scene(smallFrame), e.hook.Name,
				nearSlot, address(small), mediumFrame, address(medium))
		}
	}
	return ""
}

// savedPointerProblem tries the slot in which LLVM saves the frame pointer, before the prologue sets it.
func (e eliminator) savedPointerProblem() string {
	pointer := e.RecordOf(e.pointer)
	for _, name := range []string{"spillCalleeSavedRegisters", "assignCalleeSavedSpillSlots", "getCalleeSavedSpillSlots"} {
		if len(e.Hooks("TargetFrameLowering", name)) > 0 {
			return ""
		}
	}
	if pointer == nil || e.hasFP == flow.No || !e.Registers.ISAOf(pointer).IsAlwaysCalleeSaved(pointer) || !maySave(e.Registers, pointer) ||
		!isWrittenByPrologue(e.Registers, e.pointer) {
		return ""
	}
	e.isSaveSlot = true
	if origin := e.origin(e.newFrame(smallFrame, true), nearSlot); origin.Multiples[1] == 0 {
		return ""
	}
	return fmt.Sprintf("%s addresses the slots of saved registers by %s, which is itself saved in one before it is set", e.hook.Name,
		e.pointer.Text)
}
