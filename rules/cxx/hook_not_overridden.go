package cxx

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/classes"
	"backendlint/rules"
)

var hookNotOverridden = &rules.Rule{
	ID:    "hook-not-overridden",
	Level: diag.Warning,
	Doc: rules.Doc{
		Summary: "A method without override has the name of one of LLVM's hooks, but not its signature",
		Finds: "A method that has the name of a virtual method of LLVM's, in any letter case, and does not override it. " +
			"It is an error when every function needs the hook. An overload beside a real override or a `using`, " +
			"and a helper that the backend calls itself, are not reported.",
		Stage:       rules.CodeGen,
		Consequence: "It compiles, and LLVM never calls it. The default runs in its place, which may abort or do nothing.",
		Says:        []string{"Target didn't implement …"},
		Cure:        "Give the method the hook's signature, and mark it `override` so that the compiler checks it from then on.",
		Example: rules.Example{
			File: "MyISATargetMachine.cpp",
			Bad:  "void addPreEmitPass() const { addPass(createMyISAExpandPseudoPass()); }",
			Good: "void addPreEmitPass() override { addPass(createMyISAExpandPseudoPass()); }",
		},
	},
	Run: func(pass *rules.Pass) error {
		if _, err := pass.Backend.NeedLLVM(); err != nil {
			return err
		}
		return reportAll(pass, classes.Check(pass.Backend).SilentDrifts, driftFinding)
	},
}

// vitalHooks are those without which llc cannot compile `ret void`.
var vitalHooks = []string{
	"LowerFormalArguments", "LowerReturn", "emitInstruction", "EmitInstruction", "addInstSelector", "createPassConfig",
	"getSubtargetImpl", "getObjFileLowering", "getFrameLowering", "getTargetLowering", "getInstrInfo", "getRegisterInfo",
}

func driftFinding(drift classes.Drift) diag.Finding {
	method, hook := qualified(drift.Method), qualified(drift.Hook)
	finding := diag.Finding{
		Subject:     method,
		Message:     method + " does not override " + hook + ": it " + describe(drift.Difference),
		Consequence: "it compiles, and LLVM calls " + hook + " in its place",
		Help:        "change the declaration and the definition, and add `override`" + sideBySide(drift.Difference),
	}
	finding.At, finding.Related = mark(drift.Difference, hook)
	if drift.Unimplemented {
		finding.Consequence += ", which aborts"
	}
	if slices.Contains(vitalHooks, drift.Hook.Name) {
		finding.Level = diag.Error
	}
	return finding
}
