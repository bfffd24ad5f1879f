package lowering

import (
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
	"backendlint/rules"
)

func TestOpcodesWithoutLegalizerRules(t *testing.T) {
	const machine, legalizer = "MyISATargetMachine.cpp", `
struct Width { Width(unsigned, unsigned); };
struct MyISALegalizerInfo : LegalizerInfo {
  MyISALegalizerInfo() {
    getActionDefinitionsBuilder({TargetOpcode::G_ADD, TargetOpcode::G_AND}).legalFor({Width(32, 0)});
    for (unsigned Opcode : {TargetOpcode::G_OR, TargetOpcode::G_XOR})
      getActionDefinitionsBuilder(Opcode).lower();
  }
};
MyISATargetMachine::~MyISATargetMachine`
	place := fixture.Mount(t, fixture.Replace(machine, "  initAsmInfo();", "  setGlobalISel(true);\n  initAsmInfo();"),
		fixture.Replace(machine, "\nMyISATargetMachine::~MyISATargetMachine", legalizer))
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pass := &rules.Pass{Rule: incompleteGlobalISel, Backend: backends[0]}
	if err := incompleteGlobalISel.Run(pass); err != nil || len(pass.Findings) != 2 {
		t.Fatalf("got %+v, %v; want one finding for the passes and one for the rules", pass.Findings, err)
	}
	if missing := pass.Findings[1].Members; !slices.Contains(missing, "G_SUB") || slices.Contains(missing, "G_AND") || slices.Contains(missing, "G_XOR") {
		t.Errorf("it reports %v", missing)
	}
}
