package explain

import (
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/lint/catalog"
	"backendlint/lint/runner"
	"backendlint/model"
)

func TestMessagesOfTheVerifierTheScavengerAndTheAllocator(t *testing.T) {
	for message, want := range map[string]string{
		"*** Bad machine code: Explicit definition marked as use ***":                           "wrong-instruction-operands",
		"*** Bad machine code: Illegal physical register for instruction ***":                   "register-outside-class",
		"*** Bad machine code: Using an undefined physical register ***":                        "undeclared-register-effect",
		"*** Bad machine code: FrameDestroy <n> is after FrameSetup <m> ***":                    "wrong-call-lowering",
		"Bad machine code: MBB exits via conditional branch/branch but there's no condition!":   "wrong-branch-hook",
		"LLVM ERROR: Error while trying to spill R5 from class GPR: Cannot scavenge register":   "scavenging-not-set-up",
		"LLVM ERROR: Incomplete scavenging after 2nd pass":                                      "scavenging-not-set-up",
		"error: <unknown>:0:0: ran out of registers during register allocation in function 'f'": "too-few-registers",
		"error: <unknown>:0:0: no registers from class available to allocate in function 'f'":   "too-few-registers",
		"LLVM ERROR: Use not jointly dominated by defs.":                                        "wrong-instruction-operands",
		"LLVM ERROR: Invalid global physical register":                                          "undeclared-register-effect",
	} {
		if !slices.ContainsFunc(Find(message, catalog.Rules()), func(m Match) bool { return m.Rule.ID == want }) {
			t.Errorf("%q does not lead to %s", message, want)
		}
	}
}

func TestVerifierMessageLeadsToTheLineThatBuildsItsInstruction(t *testing.T) {
	const pasted = "*** Bad machine code: Too few operands ***\n- function:    f\n- instruction: $r1 = LUI\n2 operands expected, but 1 given."
	backend := fixture.Backend(t,
		fixture.Replace("MyISAExpandPseudo.cpp", ".addImm(Value >> 16)", ""),
		fixture.Replace("MyISAExpandPseudo.cpp", ".addImm(Value & 0xffff)", ""))
	findings := runner.Run([]*model.Backend{backend}, catalog.Rules(), nil).Findings
	culprits := Culprits(pasted, Find(pasted, catalog.Rules()), findings)
	if len(findings) != 2 ||
		!slices.EqualFunc(culprits, []string{"MyISA::LUI"}, func(f diag.Finding, at string) bool { return f.At.Span.Text() == at }) {
		t.Errorf("of %d findings, got %v", len(findings), culprits)
	}
}
