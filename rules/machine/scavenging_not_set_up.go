package machine

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/startup"
	"backendlint/rules"
)

var scavengingNotSetUp = &rules.Rule{
	ID:    "scavenging-not-set-up",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Code that runs after register allocation asks for a register that it cannot get",
		Finds: "An `eliminateFrameIndex` that uses the scavenger or creates a virtual register, when `requiresRegisterScavenging` or " +
			"`requiresFrameIndexScavenging` is left false, or when nothing calls `addScavengingFrameIndex`. Also a virtual register " +
			"that the prologue or the epilogue creates with scavenging off, or that `copyPhysReg` or `expandPostRAPseudo` creates at all.",
		Stage:       rules.CodeGen,
		Consequence: "llc crashes on a large frame, or aborts on one in which every register is in use.",
		Says: []string{
			"Cannot scavenge register without an emergency spill slot!", "Function has NoVRegs property but there are VReg operands",
			"Error while trying to spill … from class …", "Incomplete scavenging after 2nd pass", "Remaining virtual register",
		},
		Cure: "Return true from both hooks. In `processFunctionBeforeFrameFinalized`, create a stack object for a large frame and give " +
			"it to `addScavengingFrameIndex`. Or reserve a register.",
		Example: rules.Example{
			File: registerInfoFile,
			Bad:  "TII.addImmediate(MBB, II, RS->scavengeRegisterBackwards(MyISA::GPRRegClass, II, false, 0), Base, Offset);",
			Good: "TII.addImmediate(MBB, II, MyISA::AT, Base, Offset);",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if !r.AllocatesRegisters() {
			return nil
		}
		classes := cxx.Leaves(r.Program.Subclasses("TargetRegisterInfo"))
		for _, class := range classes {
			for _, hook := range class.Methods("eliminateFrameIndex") {
				checkScavenging(p, r.Code, class, hook, true)
			}
			if len(classes) > 1 { // each may go with another frame lowering
				continue
			}
			for _, hook := range slices.Concat(r.Hooks("TargetFrameLowering", "emitPrologue"), r.Hooks("TargetFrameLowering", "emitEpilogue")) {
				checkScavenging(p, r.Code, class, hook, false)
			}
		}
		for _, hook := range slices.Concat(r.Hooks("TargetInstrInfo", "expandPostRAPseudo"), r.Hooks("TargetInstrInfo", "copyPhysReg")) {
			if step := firstReached(r.Code, hook, "createVirtualRegister"); step != nil {
				report(p, diag.Finding{
					Subject:     hook.Name,
					Message:     hook.Name + " creates a virtual register, after registers have been allocated",
					At:          diag.Label{Span: step.Node.Child(0).Span},
					Consequence: verifierSays("Function has NoVRegs property but there are VReg operands") + "; without it, the printer would crash",
					Help:        "use a reserved register, or give the pseudo a scratch register among its results",
				})
			}
		}
		return nil
	}),
}

// firstReached returns a call that a hook makes by itself, or in a helper that makes it whenever it is called.
func firstReached(c *machine.Code, hook *cppscan.Function, callees ...string) *flow.Step {
	graph := flow.GraphOf(c.Program.Backend)
	leading := graph.To(c.Program.CallsOf(callees...)...)
	if !leading[hook.Decl] {
		return nil
	}
	enter := func(f *cppscan.Function) bool { return leading[f.Decl] }
	for step := range flow.Walk(c.Program, hook, flow.Options{Enter: enter}).Calls(callees...) {
		// A helper that others call too may have a path that is just for them.
		outer := step
		for frame := step.Frame; frame.Call != nil; frame = frame.Call.Frame {
			if frame.Function != frame.Call.Frame.Function && len(graph.Referrers(frame.Function.Decl)) > 1 {
				outer = frame.Call
			}
		}
		if step.When.IsSureAfter(outer.When) {
			return step
		}
	}
	return nil
}

func checkScavenging(p *rules.Pass, c *machine.Code, info *cxx.Object, hook *cppscan.Function, needsSlot bool) {
	switches := []string{"requiresRegisterScavenging", "requiresFrameIndexScavenging"}
	step := firstReached(c, hook, "createVirtualRegister")
	if step == nil && needsSlot {
		step, switches = firstReached(c, hook, "scavengeRegister", "scavengeRegisterBackwards"), switches[:1]
	}
	if step == nil || len(switches) == 1 && step.Receiver.One().From != nil { // it has a scavenger of its own
		return
	}
	off := slices.DeleteFunc(switches, func(name string) bool {
		leaves, err := startup.LeavesToDefault(p.Backend, info, name)
		if err != nil {
			p.Skip(err)
		}
		return !leaves
	})
	finding := diag.Finding{At: diag.Label{Span: step.Node.Child(0).Span}}
	switch {
	case len(off) > 0:
		finding.Subject, finding.Members = "off", off
		finding.Message = hook.Name + " needs the scavenger, and " + info.Name + " does not override " + rules.List(off)
		finding.Consequence, finding.Help = "llc would crash when it comes to this", "return true from "+rules.List(off)
	case needsSlot && len(c.Program.CallsOf("addScavengingFrameIndex")) == 0 && len(info.Methods("saveScavengerRegister")) == 0:
		finding.Subject, finding.Message = "slot", hook.Name+" scavenges a register, and nothing calls addScavengingFrameIndex"
		finding.Consequence = "with every register in use, llc would abort: Cannot scavenge register without an emergency spill slot!"
		finding.Help = "add an emergency slot in processFunctionBeforeFrameFinalized"
	default:
		return
	}
	report(p, finding)
}
