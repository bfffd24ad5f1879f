package generated

import (
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
)

func mount(t *testing.T, edits ...fixture.Edit) *Model {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := Of(backends[0])
	if m == nil {
		t.Fatalf("no model: %v", err)
	}
	return m
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func missingGuards(m *Model) (guards []string) {
	for _, missing := range m.Guards().Missing {
		guards = append(guards, missing.Guard)
	}
	return guards
}

func undefinedNames(m *Model) (names []string) {
	for _, name := range m.Names().Undefined {
		names = append(names, name.Name)
	}
	return names
}

func neededNames(m *Model) (names []string) {
	needs, _ := m.Needs()
	for _, need := range needs {
		names = append(names, need.Name)
	}
	return names
}

// using adds a statement to a function of the reference backend.
func using(expression string) fixture.Edit {
	return fixture.Replace("MyISAInstrInfo.cpp", "  DebugLoc DL;\n", "  DebugLoc DL;\n  use("+expression+");\n")
}

// withSource generates one more file, and compiles one more source.
func withSource(step, text string) []fixture.Edit {
	return []fixture.Edit{
		fixture.Replace("CMakeLists.txt", "tablegen(LLVM MyISAGenAsmWriter.inc", "tablegen(LLVM "+step+")\ntablegen(LLVM MyISAGenAsmWriter.inc"),
		fixture.Replace("CMakeLists.txt", "  MyISASubtarget.cpp\n", "  MyISASubtarget.cpp\n  MyISAExtra.cpp\n"),
		fixture.Create("MyISAExtra.cpp", text),
	}
}

func TestGuardsAreThoseOfThisLLVM(t *testing.T) {
	newer := fixture.Replace("../../../utils/TableGen/CallingConvEmitter.cpp", "GET_CC_REGISTER_LISTS", "GET_CALLING_CONV_IMPL")
	guarded := fixture.Replace("MyISAISelLowering.cpp", `#include "MyISAGenCallingConv.inc"`, "#define GET_CALLING_CONV_IMPL\n#include \"MyISAGenCallingConv.inc\"")
	equal(t, missingGuards(mount(t)))
	equal(t, missingGuards(mount(t, newer)), "GET_CALLING_CONV_IMPL")
	equal(t, missingGuards(mount(t, newer, guarded)))
	if idle := mount(t, guarded).Guards().Idle; len(idle) != 1 || idle[0].Guard() != "GET_CALLING_CONV_IMPL" {
		t.Errorf("idle guards: %v", idle)
	}
}

func TestMistakesInCMakeAreNoMissingGuards(t *testing.T) {
	for name, edit := range map[string]fixture.Edit{
		"unlisted source":  fixture.Replace("MCTargetDesc/CMakeLists.txt", "  MyISAMCTargetDesc.cpp\n", ""),
		"absent source":    fixture.Delete("MCTargetDesc/MyISAMCTargetDesc.cpp"),
		"absent header":    fixture.Delete("MCTargetDesc/MyISAMCTargetDesc.h"),
		"misspelt include": fixture.Replace("MyISAInstrInfo.h", "MyISAGenInstrInfo.inc", "MyISAGenInstInfo.inc"),
		"wrong flag":       fixture.Replace("CMakeLists.txt", "-gen-instr-info", "-gen-register-info"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, missingGuards(mount(t, edit))) })
	}
}

func TestNamesThatRecordsBecome(t *testing.T) {
	records := fixture.Replace("MyISARegisterInfo.td", "// The allocator", `let Namespace = "MyISA" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
}
def Pairs : RegisterTuples<[lo, hi], [(add R2), (add R3)]>;
// The allocator`)
	inline := fixture.Replace("MyISAInstrInfo.td", "let Predicates",
		"def : Pat<(SDNode<\"MyISAISD::\" # \"NEG\", SDTIntUnaryOp> i32:$x), (SUB R0, GPR:$x)>;\nlet Predicates")
	equal(t, undefinedNames(mount(t, records, using("MyISA::lo, MyISA::R2_R3, MyISA::GPR_with_loRegClass, MyISA::FeatureMul, llvm::MyISA::SP"))))
	equal(t, undefinedNames(mount(t, inline, using("MyISAISD::NEG"))))
	equal(t, undefinedNames(mount(t, using("MyISA::R2_R3, MyISAISD::ADD, MyISA::simm16, Other::MyISA::X, MYISA::SP"))), "ADD", "R2_R3", "SP", "simm16")
}

func TestLostRecordsAreUnknown(t *testing.T) {
	m := mount(t, using("MyISA::V0"), fixture.Replace("MyISA.td", "def MyISAInstrInfo", "include \"MyISAVector.td\"\ndef MyISAInstrInfo"))
	if equal(t, undefinedNames(m)); m.Names().Unknown == nil {
		t.Error("V0 may be in the file that is absent, so it should be unknown")
	}
}

func TestDecoders(t *testing.T) {
	const decoder = "Disassembler/MyISADisassembler.cpp"
	equal(t, neededNames(mount(t,
		fixture.Replace(decoder, "DecodeGPRRegisterClass", "decodeRegister"),
		fixture.Replace(decoder, "// Adds the label", "#define DECODER(Name) static int decode##Name() { return 0; }\nDECODER(Jump)\n// Adds"),
		fixture.Replace("MyISAInstrInfo.td", "decodeBranchTarget", "decodeBranch<16>"),
		fixture.ReplaceAll("MyISAInstrInfo.td", "decodeJumpTarget", "decodeJump"),
	)), "DecodeGPRRegisterClass", "decodeBranch")
}

func TestParsers(t *testing.T) {
	equal(t, neededNames(mount(t,
		fixture.Replace("MyISAInstrInfo.td", "def brtarget", `def Spare : AsmOperandClass { let Name = "Spare"; }
def Label : AsmOperandClass { let Name = "Label"; let ParserMethod = "parseLabel"; }
def brtarget`),
		fixture.Replace("MyISAInstrInfo.td", "= BranchAsm;", "= Label;"),
	)), "addLabelOperands", "isLabel", "isSpare", "parseLabel")
}

func TestPatternsThatAreNotEmitted(t *testing.T) {
	pattern := func(operator string) fixture.Edit {
		return fixture.Replace("MyISAInstrInfo.td", "let Predicates", `def far : ComplexPattern<i32, 2, "selectFar", []>;
def farload : PatFrag<(ops node:$a), (`+operator+` far:$a)>;
def : Pat<(i32 (farload addr:$a)), (LUI 0)>;
let Predicates`)
	}
	equal(t, neededNames(mount(t, pattern("load"))), "selectFar")
	equal(t, neededNames(mount(t, pattern("null_frag"))))
}

func TestClassesThatGeneratedCodeIsWrittenFor(t *testing.T) {
	equal(t, neededNames(mount(t, fixture.ReplaceAll("MCTargetDesc/MyISAMCCodeEmitter.cpp", "MyISAMCCodeEmitter", "MyISACodeEmitter"))), "MyISAMCCodeEmitter")
	equal(t, neededNames(mount(t, fixture.Replace("MyISARegisterInfo.cpp", "#include \"MyISASubtarget.h\"\n", ""))), "MyISAFrameLowering")
}

func TestOperandsIn(t *testing.T) {
	for asm, want := range map[string][]string{
		"add $rd, ${rs}, ${imm:hex}": {"imm", "rd", "rs"},
		"mov{l} {$a, $b|$b}, $c":     {"b", "c"},
		`ld \{$x\}, $$y`:             {"x"},
		"open {$a|$a":                nil,
	} {
		equal(t, operandsIn(asm), want...)
	}
}

func TestLeadingName(t *testing.T) {
	for code, want := range map[string]string{"print": "print", "print<8, true>": "print", "Reserved[3]": "Reserved", "A::b": "", "A<1>::b": "", "[](){}": ""} {
		if got := leadingName(code); got != want {
			t.Errorf("leadingName(%q) = %q, want %q", code, got, want)
		}
	}
}
