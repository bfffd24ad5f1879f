package scaffold_test

import (
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/lint/scaffold"
	"backendlint/rules"
	"backendlint/rules/all"
)

func TestPlanRenamesEverythingAndReportsWhatIsLeft(t *testing.T) {
	place := fixture.Mount(t)
	target, err := scaffold.NewTarget(place.FS, place.Path("../Z80x"), "")
	if err != nil {
		t.Fatal(err)
	}
	stubborn := &rules.Rule{ID: "stubborn", Level: diag.Warning, Run: func(p *rules.Pass) error {
		p.Report(diag.Finding{At: diag.Label{Span: p.Backend.Anchor()}})
		return nil
	}}
	plan, left, err := target.Plan(place.FS, slices.Concat(all.Rules(), []*rules.Rule{stubborn}))
	if err != nil || len(left) != 1 || left[0].Rule != "stubborn" {
		t.Fatalf("got %v, and left %+v", err, left)
	}
	for name := range fixture.New(t).Backend() {
		file := plan.Overlay[place.Path("../Z80x/"+strings.ReplaceAll(name, "MyISA", "Z80x"))]
		if file == nil || strings.Contains(strings.ToLower(file.Text), "myisa") {
			t.Errorf("%s is missing, or keeps the old name", name)
		}
	}
}

func TestANameThatTripleTakesForAnotherArchitectureIsRefused(t *testing.T) {
	place := fixture.Mount(t, fixture.Replace("../../TargetParser/Triple.cpp", `.Case("myisa", Triple::myisa)`,
		`.Cases("myisa", "alias", Triple::myisa)`))
	for name, want := range map[string]string{"Alias": "Triple takes alias to mean myisa", "MYISA": "MyISA registers"} {
		if _, err := scaffold.NewTarget(place.FS, place.Path("../"+name), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestNamesThatCannotBuildAreRefused(t *testing.T) {
	place := fixture.Mount(t)
	for name, want := range map[string]string{
		"NULL": "NULL is a macro of the compiler", "EOF": "EOF is a macro of the compiler", "Linux": "linux is a macro of the compiler",
		"Float": "float is reserved", "LLVM_ABI": "LLVM_ABI is a macro", "DEBUG_TYPE": "DEBUG_TYPE is a macro",
		"ISD": "already declares ISD", "Machine": "already declares MachineOperand", "Register": "register is reserved",
		"Core": "has a component Core", "All": "the build already uses",
		"Small": "EM_SMALL is the ELF machine of another", "Spare": "", "Value2": "", "ESP32": "",
	} {
		_, err := scaffold.NewTarget(place.FS, place.Path("../"+name), "")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestTheTemplateFollowsThisLLVMsHeaders(t *testing.T) {
	const include = "../../../include/llvm/MC/"
	place := fixture.Mount(t,
		fixture.Replace(include+"MCParser/MCTargetAsmParser.h", "(MCTargetOptions const &, ", "("),
		fixture.Replace(include+"TargetRegistry.h", "const MCInstrInfo &MII, const MCTargetOptions &Options)", "const MCInstrInfo &MII)"),
		fixture.Replace(include+"MCAsmBackend.h", "uint8_t *Data", "MutableArrayRef<char> Data"),
		fixture.Replace("../../../include/llvm/ADT/ArrayRef.h", "template <", "template <typename T> class MutableArrayRef {};\ntemplate <"))
	target, err := scaffold.NewTarget(place.FS, place.Path("../Toy"), "")
	if err != nil {
		t.Fatal(err)
	}
	plan, left, err := target.Plan(place.FS, all.Rules())
	if err != nil || len(left) > 0 {
		t.Fatalf("got %v, and left %+v", err, left)
	}
	for file, want := range map[string]string{
		"AsmParser/ToyAsmParser.cpp":     "MCTargetAsmParser(STI, MII)",
		"MCTargetDesc/ToyAsmBackend.cpp": "Data[Fixup.getOffset() + Bit / 8]",
		"ToyISelLowering.cpp":            "TargetLowering(TM, STI)",
	} {
		if !strings.Contains(plan.Overlay[place.Path("../Toy/"+file)].Text, want) {
			t.Errorf("%s has no %q", file, want)
		}
	}
}
