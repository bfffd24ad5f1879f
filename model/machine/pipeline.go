package machine

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// lateHooks are those of TargetPassConfig that add passes after register allocation.
var lateHooks = []string{"addPostRegAlloc", "addPreSched2", "addPreEmitPass", "addPreEmitPass2", "addPostBBSections"}

// Pass is one of the backend's machine passes.
type Pass struct {
	Class *cxx.Object
	// IsAdded says that the pass configuration may create it, and IsLate that it does so only after register allocation.
	IsAdded, IsLate bool
}

// Passes returns the backend's subclasses of MachineFunctionPass.
func (c *Code) Passes() []Pass { return c.passes() }

func (c *Code) findPasses() []Pass {
	var early, late []*cppscan.Decl
	for _, config := range c.Program.Subclasses("TargetPassConfig") {
		for _, name := range config.MemberNames() {
			for _, hook := range config.Methods(name) {
				if slices.Contains(lateHooks, name) {
					late = append(late, hook.Decl)
				} else if config.Member(name).IsVirtual() {
					early = append(early, hook.Decl)
				}
			}
		}
	}
	graph := flow.GraphOf(c.Program.Backend)
	isEarly, isLate := graph.From(early...), graph.From(late...)
	var passes []Pass
	for _, class := range cxx.Leaves(c.Program.Subclasses("MachineFunctionPass")) {
		if !class.DerivesFrom("AsmPrinter") { // which the registry creates
			passes = append(passes, Pass{class, isEarly[class.Decl] || isLate[class.Decl], isLate[class.Decl] && !isEarly[class.Decl]})
		}
	}
	return passes
}

// AllocatesRegisters reports whether the backend runs LLVM's register allocator, as all do but virtual machines.
func (c *Code) AllocatesRegisters() bool {
	for _, hook := range c.Hooks("TargetPassConfig", "createTargetRegisterAllocator") {
		if isZero(flow.Walk(c.Program, hook, flow.Options{Enter: flow.Small}).Result) {
			return false
		}
	}
	return len(c.Program.Subclasses("TargetPassConfig")) > 0 && len(c.Program.Definitions("usesPhysRegsForValues")) == 0
}

// Expanders returns the functions that LLVM calls to replace pseudos after register allocation.
func (c *Code) Expanders() []*cppscan.Function {
	functions := c.Hooks("TargetInstrInfo", "expandPostRAPseudo")
	for _, pass := range c.Passes() {
		if pass.IsLate {
			functions = append(functions, pass.Class.Methods("runOnMachineFunction")...)
		}
	}
	return functions
}
