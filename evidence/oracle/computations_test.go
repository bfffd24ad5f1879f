package oracle

import (
	"strings"
	"testing"

	"backendlint/evidence/fixture"
)

func TestReferenceComputesRightResults(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"-O0", "-O2", "-mcpu=tiny", "-frame-pointer=all"} {
		variant := Variant{IR: Computations, FileType: "obj", Flags: []string{flag}}
		for _, wrong := range checkWorks(t, require(t, toolchain), fixture.New(t), variant).Output.WrongResults(ComputationCalls) {
			t.Errorf("%s: %s", flag, wrong)
		}
	}
}

// A simulator that let wrong code pass would void every fault that Miscomputes.
func TestSimulatorFindsWrongCode(t *testing.T) {
	for says, edit := range map[string]fixture.Edit{
		"icmp_ugt[":      replace(instructionsTD, "<setugt, SLTU>", "<setugt, SLT>"),
		"globals[":       replace(asmBackend, "  maybeAddReloc(F, Fixup, Target, Value, IsResolved);\n", ""),
		"large_frame[":   replace("MyISAExpandPseudo.cpp", "Value & 0xffff", "Value & 0xfff"),
		"dynamic_frame[": replace("MyISAFrameLowering.cpp", "    SavedRegs.set(MyISA::FP);", "    return;"),
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			outcome := checkWorks(t, require(t, toolchain), fixture.New(t, edit), Variant{IR: Computations, FileType: "obj"})
			if wrong := strings.Join(outcome.Output.WrongResults(ComputationCalls), "\n"); !strings.Contains(wrong, says) {
				t.Errorf("what goes wrong is:\n%s", excerpt(wrong))
			}
		})
	}
}
