package generated

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/rules"
)

func check(t *testing.T, edits ...fixture.Edit) []diag.Finding {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var findings []diag.Finding
	for _, rule := range Rules {
		pass := &rules.Pass{Rule: rule, Backend: backends[0]}
		_ = rule.Run(pass) // an unknown is no finding
		findings = append(findings, pass.Findings...)
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return slices.ContainsFunc(findings, f.IsSupersededBy) })
}

func TestAFileOfRecordsThatIsLeftOutIsOneFinding(t *testing.T) {
	findings := check(t, fixture.Replace("MyISA.td", "include \"MyISAInstrInfo.td\"\n", ""))
	if len(findings) != 1 || !strings.Contains(findings[0].Message, "more names") ||
		!strings.Contains(findings[0].Help, "MyISA::ADJCALLSTACKUP") {
		t.Errorf("got %+v", findings)
	}
}

func TestIndependentMistakesAllShow(t *testing.T) {
	var ids []string
	for _, finding := range check(t,
		fixture.Replace("MyISA.td", "def MyISA : Target", "def Toy : Target"),
		fixture.Replace("MyISARegisterInfo.td", `let Namespace = "MyISA";`, ""),
		fixture.Replace("MyISAInstrInfo.cpp", "#define GET_INSTRINFO_CTOR_DTOR\n", ""),
		fixture.Replace("MyISAInstrInfo.cpp", "MyISA::STW", "MyISA::STORE"),
		fixture.Replace("MyISAInstrInfo.td", "printMemOperand", "printAddress"),
		fixture.Replace("MyISASubtarget.cpp", `"generic"`, `"toy"`),
	) {
		ids = append(ids, finding.Rule)
	}
	want := []string{"missing-guard", "undefined-record", "wrong-namespace", "misnamed-target-def", "record-without-cxx",
		"unknown-default-cpu"}
	if !slices.Equal(ids, want) {
		t.Errorf("got %q, want %q", ids, want)
	}
}

func TestFindingsInHalfWrittenFilesLieInThem(t *testing.T) {
	random, files := rand.New(rand.NewPCG(1, 2)), fixture.New(t).Backend()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		for _, finding := range check(t, fixture.Replace(name, text, text[:random.IntN(len(text))])) {
			if at := finding.At.Span; !at.Valid() || at.Start > at.End || at.End > len(at.File.Text) {
				t.Errorf("with %s cut short, %q is nowhere", name, finding.Message)
			}
		}
	}
}

// expect compares the subjects of the findings, in the order of the rules.
func expect(t *testing.T, findings []diag.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range findings {
		got = append(got, finding.Subject)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// using adds a statement to a function of the reference backend.
func using(expression string) fixture.Edit {
	return fixture.Replace("MyISAInstrInfo.cpp", "  DebugLoc DL;\n", "  DebugLoc DL;\n  use("+expression+");\n")
}

func TestGuardsAreThoseOfThisLLVM(t *testing.T) {
	const include, subject = `#include "MyISAGenCallingConv.inc"`, "MyISAGenCallingConv.inc GET_CALLING_CONV_IMPL"
	newer := fixture.Replace("../../../utils/TableGen/CallingConvEmitter.cpp", "GET_CC_REGISTER_LISTS", "GET_CALLING_CONV_IMPL")
	guarded := fixture.Replace("MyISAISelLowering.cpp", include, "#define GET_CALLING_CONV_IMPL\n"+include)
	expect(t, check(t, newer), subject)
	expect(t, check(t, newer, guarded))
	if findings := check(t, guarded); len(findings) != 1 || findings[0].Level != diag.Note {
		t.Errorf("got %+v", findings)
	}
}

func TestMistakesInCMakeAreNoneOfOurs(t *testing.T) {
	for name, edit := range map[string]fixture.Edit{
		"unlisted source":  fixture.Replace("MCTargetDesc/CMakeLists.txt", "  MyISAMCTargetDesc.cpp\n", ""),
		"absent source":    fixture.Delete("MCTargetDesc/MyISAMCTargetDesc.cpp"),
		"absent header":    fixture.Delete("MCTargetDesc/MyISAMCTargetDesc.h"),
		"misspelt include": fixture.Replace("MyISAInstrInfo.h", "MyISAGenInstrInfo.inc", "MyISAGenInstInfo.inc"),
		"wrong flag":       fixture.Replace("CMakeLists.txt", "-gen-instr-info", "-gen-register-info"),
	} {
		t.Run(name, func(t *testing.T) { expect(t, check(t, edit)) })
	}
}

func TestAFileThatIsNeitherGeneratedNorIncluded(t *testing.T) {
	findings := check(t, fixture.Replace("CMakeLists.txt", "tablegen(LLVM MyISAGenCallingConv.inc -gen-callingconv)\n", ""),
		fixture.Replace("MyISAISelLowering.cpp", `#include "MyISAGenCallingConv.inc"`, ""))
	if len(findings) != 1 || !strings.Contains(findings[0].Help, "tablegen(LLVM MyISAGenCallingConv.inc -gen-callingconv)") {
		t.Errorf("got %+v", findings)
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
	lost := fixture.Replace("MyISA.td", "def MyISAInstrInfo", "include \"MyISAVector.td\"\ndef MyISAInstrInfo")
	expect(t, check(t, records, using("MyISA::lo, MyISA::R2_R3, MyISA::GPR_with_loRegClass, MyISA::FeatureMul, llvm::MyISA::SP")))
	expect(t, check(t, inline, using("MyISAISD::NEG")))
	expect(t, check(t, lost, using("MyISA::V0")))
	expect(t, check(t, using("MyISA::simm16, MYISA::SP, Other::MyISA::X, MyISA::R2_R3, MyISAISD::ADD")),
		"MyISA::simm16", "MYISA::SP", "MyISA::R2_R3", "MyISAISD::ADD")
}

func TestDecoders(t *testing.T) {
	const decoder = "Disassembler/MyISADisassembler.cpp"
	findings := check(t,
		fixture.Replace(decoder, "// Adds the label",
			"#define DECODER(Name) static int decode##Name() { return 0; }\nDECODER(Jump)\n// Adds"),
		fixture.ReplaceAll("MyISAInstrInfo.td", "decodeJumpTarget", "decodeJump"),
		fixture.Replace("MyISAInstrInfo.td", "decodeBranchTarget", "decodeSImm18<2>"))
	if expect(t, findings, "decodeSImm18"); strings.Contains(findings[0].Help, "decodeSImm16") {
		t.Errorf("the help names another operand's decoder: %s", findings[0].Help)
	}
}

func TestParsers(t *testing.T) {
	expect(t, check(t,
		fixture.Replace("MyISAInstrInfo.td", "def brtarget", `def Spare : AsmOperandClass { let Name = "Spare"; }
def Label : AsmOperandClass { let Name = "Label"; let ParserMethod = "parseLabel"; }
def brtarget`),
		fixture.Replace("MyISAInstrInfo.td", "= BranchAsm;", "= Label;"),
	), "MyISAOperand::isSpare", "MyISAOperand::isLabel", "MyISAAsmParser::parseLabel", "MyISAOperand::addLabelOperands")
}

func TestPatternsThatAreNotEmitted(t *testing.T) {
	pattern := func(operator string) fixture.Edit {
		return fixture.Replace("MyISAInstrInfo.td", "let Predicates", `def far : ComplexPattern<i32, 2, "selectFar", []>;
def farload : PatFrag<(ops node:$a), (load far:$a)>;
def : Pat<(i32 (`+operator+` (farload addr:$a))), (LUI 0)>;
let Predicates`)
	}
	expect(t, check(t, pattern("load")), "MyISADAGToDAGISel::selectFar")
	expect(t, check(t, pattern("null_frag")))
}

func TestAPrintMethodGetsTheAddressThatItLacks(t *testing.T) {
	findings := check(t, fixture.Replace("MyISAInstrInfo.td", `"printMemOperand";`,
		`"printMemOperand"; let OperandType = "OPERAND_PCREL";`))
	if len(findings) != 1 || len(findings[0].Fix) != 2 || findings[0].Fix[0].Text != "uint64_t /*Address*/, " {
		t.Errorf("got %+v", findings)
	}
}
