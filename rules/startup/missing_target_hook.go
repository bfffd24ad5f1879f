package startup

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/code"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingTargetHook = &rules.Rule{
	ID:    "missing-target-hook",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A hook that the code generator cannot do without is left to its default",
		Finds: "A target machine without `getSubtargetImpl`, `getObjFileLowering` or `createPassConfig`; a pass configuration that adds no " +
			"instruction selector; a subtarget without `getInstrInfo`, `getRegisterInfo`, `getFrameLowering`, `getTargetLowering` or, " +
			"where this LLVM needs it, `getSelectionDAGInfo`. A hook that only returns null counts as missing. One finding lists all " +
			"that a class lacks. A backend that has not started on code generation is left alone.",
		Stage:       rules.StartUp,
		Consequence: "The default returns null or adds nothing, and llc crashes far from the cause.",
		Says:        []string{"Segmentation fault", "target does not support generation of this file type"},
		Cure:        "Override each hook that the finding lists.",
		Example: rules.Example{
			File: "MyISASubtarget.h",
			Bad:  "",
			Good: "const MyISAFrameLowering *getFrameLowering() const override {\n    return &FrameLowering;\n  }",
		},
	},
	Run: func(p *rules.Pass) error {
		b, c := p.Backend, code.Of(p.Backend)
		machines := slices.DeleteFunc(c.Leaves(startup.Machines(b)), func(machine *cppscan.Class) bool { return !startup.UsesCodeGen(b, machine) })
		if len(machines) == 0 || !startup.StartedCodeGen(b) {
			return nil
		}
		for _, machine := range machines {
			reportHooks(p, machine, []string{"getSubtargetImpl", "getObjFileLowering", "createPassConfig"},
				"include/llvm/Target/TargetMachine.h", "include/llvm/CodeGen/CodeGenTargetMachineImpl.h")
		}
		for _, config := range c.Leaves(c.Subclasses("TargetPassConfig")) {
			if c.Member(config.Name, "addGlobalInstructionSelect") == nil {
				reportHooks(p, config, []string{"addInstSelector"}, "include/llvm/CodeGen/TargetPassConfig.h")
			}
		}
		hooks := []string{"getInstrInfo", "getRegisterInfo", "getFrameLowering", "getTargetLowering"}
		if startup.HasSelectionDAG(b) && startup.NeedsSelectionDAGInfo(b) {
			hooks = append(hooks, "getSelectionDAGInfo")
		}
		for _, subtarget := range c.Leaves(startup.Subtargets(b)) {
			reportHooks(p, subtarget, hooks, "include/llvm/CodeGen/TargetSubtargetInfo.h", "include/llvm/Target/TargetSubtargetInfo.h")
		}
		return nil
	},
}

func reportHooks(p *rules.Pass, class *cppscan.Class, hooks []string, llvmHeaders ...string) {
	var missing []string
	for _, hook := range hooks {
		if lacks, err := startup.Lacks(p.Backend, class, hook, llvmHeaders...); err != nil {
			p.Skip(err)
		} else if lacks {
			missing = append(missing, hook)
		}
	}
	if len(missing) == 0 {
		return
	}
	consequence := "llc would use a null pointer and crash"
	if missing[0] == "addInstSelector" || missing[0] == "createPassConfig" {
		consequence = "llc would have no instruction selector: target does not support generation of this file type"
	}
	p.Report(diag.Finding{
		Subject:     class.Name,
		Message:     fmt.Sprintf("%s does not provide %s", class.Name, rules.List(missing)),
		At:          diag.Label{Span: class.NameSpan},
		Consequence: consequence,
		Help:        "override " + rules.List(missing) + " in " + class.Name,
	})
}
