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

var opcodeWithoutCase = &rules.Rule{
	ID:    "opcode-without-case",
	Level: diag.Warning,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary: "A hook that gets every instruction aborts on one that the backend makes",
		Finds: "An instruction that is selected or built and is no pseudo, when `encodeInstruction`, `emitInstruction` or " +
			"`getInstSizeInBytes` tests the opcode and aborts for all that it does not list. The last counts only where " +
			"`BranchRelaxation` or the backend calls it. One that other C++ tests for may be replaced, and is left alone.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first program that has the instruction.",
		Says:        []string{"Unknown instruction", "Unhandled opcode", "unexpected opcode"},
		Cure:        "Add the case, or let the default do what the records say.",
		Example: rules.Example{
			File: "MyISAAsmPrinter.cpp",
			Bad:  "  if (MI->getOpcode() != MyISA::RET)\n    report_fatal_error(\"Unhandled opcode\");\n  MCInst Inst;",
			Good: "  MCInst Inst;",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		hooks := slices.Concat(r.Hooks("MCCodeEmitter", "encodeInstruction"), r.Hooks("AsmPrinter", "emitInstruction"))
		if cause, _ := whenRelaxing(r, nil); cause != "" {
			hooks = append(hooks, r.Hooks("TargetInstrInfo", "getInstSizeInBytes")...)
		}
		for _, hook := range hooks {
			abort, listed := defaultAbortOf(r, hook)
			if abort == nil || len(r.Hooks(hookBases[hook.Name], hook.Name)) > 1 { // each may be for some of the instructions
				continue
			}
			origins, err := originsOf(p.Backend)
			if err != nil {
				return err
			}
			for _, o := range origins {
				isListed := slices.ContainsFunc(listed, func(v *flow.Value) bool { return v.Text == o.Name() })
				if !isListed && !isReplaced(o.Instruction) && !isTested(r.Program, o.Name()) {
					report(p, diag.Finding{
						Subject:     hook.Name,
						Members:     []string{o.Name()},
						Message:     fmt.Sprintf("%s aborts on %s", hook.Name, o.Name()),
						At:          diag.Label{Span: abort.Node.Child(0).Span},
						Related:     []diag.Label{{Span: o.At, Text: "made here"}},
						Consequence: "llc would abort on any program that has it",
						Help:        "add a case for it",
					})
				}
			}
		}
		return nil
	}),
}

var hookBases = map[string]string{
	"encodeInstruction": "MCCodeEmitter", "emitInstruction": "AsmPrinter", "getInstSizeInBytes": "TargetInstrInfo",
}

// defaultAbortOf returns a call at which a hook aborts under no other condition than that the opcode is none of some, and those.
func defaultAbortOf(r *machine.Registers, hook *cppscan.Function) (*flow.Step, flow.Values) {
	getsEveryInstruction := func(call *flow.Step, _ *cppscan.Function) bool {
		return call.When.IsSure() && slices.ContainsFunc(call.Args, func(arg flow.Values) bool {
			return len(hook.Params) > 0 && isParameter(arg.One(), hook.Params[0].Var)
		})
	}
steps:
	for _, step := range flow.Walk(r.Program, hook, flow.Options{EnterAt: getsEveryInstruction}).Steps {
		var listed flow.Values
		for c := range step.When.All() {
			switch isOpcode := c.Subject != nil && c.Subject.IsResultOf("MCInst::getOpcode", "MachineInstr::getOpcode"); {
			case isOpcode && !c.In:
				listed = append(listed, c.Values...)
			case isOpcode || !c.Assumed:
				continue steps
			}
		}
		if step.Aborts && listed.All(flow.Symbol) {
			return step, listed
		}
	}
	return nil, nil
}
