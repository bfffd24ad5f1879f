package names_test

import (
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model/names"
)

func search(t *testing.T, text string, edits ...fixture.Edit) *names.Names {
	t.Helper()
	edit := fixture.Replace("MyISAExpandPseudo.cpp", "using namespace llvm;", "using namespace llvm;\n"+text+"\n")
	found, err := names.Of(fixture.Backend(t, append(edits, edit)...))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestMissing(t *testing.T) {
	for _, test := range []struct{ text, spelling, hint string }{
		{"llvm::CodeGenOpt::Level L;", "CodeGenOpt::Level", "use CodeGenOptLevel"},
		{"int N = ISD::SDIVREMM;", "ISD::SDIVREMM", "did you mean ISD::SDIVREM?"},
		{"int N = MachineOperand::FrameDestroy;", "MachineOperand::FrameDestroy", "this LLVM has MachineInstr::MIFlag::FrameDestroy, in llvm/CodeGen/MachineInstr.h"},
		{"void f(const MachineFrameInf &MFI);", "MachineFrameInf", "did you mean MachineFrameInfo?"},
		{"void f(MachineInstr &MI) { MI.eraseFromParrent(); }", "eraseFromParrent", "did you mean eraseFromParent?"},
		{"class Unwritten;\nstruct S : Unwritten {};", "Unwritten", ""},
		// The table's new name is not in this LLVM.
		{"MCAsmLexer *Lexer;", "MCAsmLexer", ""},
	} {
		missing := search(t, test.text).Missing
		if len(missing) != 1 {
			t.Errorf("%s: %d missing", test.text, len(missing))
		} else if missing[0].Spelling() != test.spelling || missing[0].Hint != test.hint {
			t.Errorf("%s: got %s, %q", test.text, missing[0].Spelling(), missing[0].Hint)
		}
	}
}

func TestPresent(t *testing.T) {
	for _, text := range []string{
		"int N = TargetLowering::Expand + ISD::NodeType::ADD;",
		"template <class Base, bool Wide> struct S : Base { typename Base::Item Get(); };",
		"void f() { struct Local { int depthOf(); }; Local L; L.depthOf(); }",
		"#define GETTER(N) int get##N();\nstruct S { GETTER(Depth) };\nint N = S().getDepth();",
		"#define DECLARE(T) struct T {};\nDECLARE(Made)\nMade M;",
		"bool Verified LLVM_ATTRIBUTE_UNUSED = true;\nbool f(int N) { return ADDrr <= N && N < SUBrr && Verified; }",
		"namespace ISD { enum { Mine }; }\nint N = ISD::Mine;",
		"std::Whatever W; int N = Triple::nosucharch + MyISA::NOSUCHREG;",
		"#if 0\nOptional<int> O;\n#endif\n// LLVMTargetMachine",
	} {
		if missing := search(t, text).Missing; len(missing) > 0 {
			t.Errorf("%s: %s is called missing", text, missing[0].Spelling())
		}
	}
}

func TestAPastedEnumeratorIsPresent(t *testing.T) {
	header := fixture.Create("../../../include/llvm/Ops.h", "namespace llvm::ISD {\nenum {\n#define OP(N) STRICT_##N,\n#include \"llvm/Ops.def\"\n};\n}\n")
	list := fixture.Create("../../../include/llvm/Ops.def", "OP(FADD)\n")
	found := search(t, "int N = ISD::STRICT_FADD + ISD::STRICT_FOO;", header, list)
	if len(found.Missing) != 1 || found.Lookup("ISD::STRICT_FOO") == nil {
		t.Errorf("got %d missing", len(found.Missing))
	}
}

func TestAForeignHeaderMayDeclareAnyType(t *testing.T) {
	if found := search(t, "#include <gmpxx.h>\nBigNumber N;"); len(found.Missing) > 0 || len(found.Unchecked) != 1 {
		t.Errorf("%d missing; unchecked: %v", len(found.Missing), found.Unchecked)
	}
}
