package machine

import (
	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/rules"
)

var trapIsTerminator = &rules.Rule{
	ID:    "trap-is-terminator",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The instruction for trap is marked as a terminator",
		Finds: "An instruction with `isTerminator` that a pattern selects for `trap`, `debugtrap` or `ubsantrap`. These are calls in " +
			"the IR, and other code may follow them in their block. One with a custom inserter, or that C++ tests for, is left alone. " +
			"While the operation is expanded to a call, it is a note.",
		Stage: rules.CodeGen,
		Consequence: "`-verify-machineinstrs` refuses a function that goes on after a trap. Without it, the epilogue may be put before the " +
			"trap.",
		Says: []string{"Non-terminator instruction after the first terminator"},
		Cure: "Remove `isTerminator` and `isBarrier`. `isTrap` says what it is.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let target = 0, isTerminator = 1 in\ndef NOP : FormatJ<0x00, (ins), \"nop\", [(trap)]>;",
			Good: "let target = 0 in\ndef NOP : FormatJ<0x00, (ins), \"nop\", []>;",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if !r.AllocatesRegisters() { // a virtual machine has its own rules for blocks
			return nil
		}
		for _, m := range r.ISAs {
			for _, opcode := range []string{"ISD::TRAP", "ISD::DEBUGTRAP", "ISD::UBSANTRAP"} {
				for _, match := range patterns.Of(p.Backend, m.Root).Rooted(opcode) {
					desc := r.DescOf(match.Instruction())
					if desc == nil || !desc.Is("isTerminator") || desc.Is("usesCustomInserter") || isTested(r.Program, desc.Name()) {
						continue
					}
					level := diag.Warning
					if !isMadeLegal(r.Program, opcode) {
						level = diag.Note
					}
					report(p, diag.Finding{
						Level:       level,
						Subject:     desc.Name(),
						Message:     desc.Name() + " selects " + match.Source.Record.Name() + ", and is marked as a terminator",
						At:          diag.Label{Span: desc.Where("isTerminator")},
						Consequence: verifierSays("Non-terminator instruction after the first terminator"),
						Help:        "remove isTerminator, and isBarrier if it is set",
					})
				}
			}
		}
		return nil
	}),
}

// isMadeLegal reports whether lowering gives an action other than Expand to an operation that has that by default.
func isMadeLegal(p *cxx.Program, opcode string) bool {
	for use := range p.Uses(cppscan.Spelling(opcode).Base()) {
		if call := use.Enclosing(cppscan.Call); call != nil && p.Calls(call, "setOperationAction") && p.ObjectOf(use).Is(opcode) &&
			!flow.Eval(p, call.Child(3), flow.Options{}).One().Is("", "Expand") {
			return true
		}
	}
	return false
}
