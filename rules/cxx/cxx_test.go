package cxx

import (
	"fmt"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/lint/fix"
	"backendlint/rules"
)

const passFile = "MyISAExpandPseudo.cpp"

// check runs one rule on the reference backend, with text added to a source.
func check(t *testing.T, rule *rules.Rule, text string, edits ...fixture.Edit) *rules.Pass {
	t.Helper()
	edit := fixture.Replace(passFile, "using namespace llvm;", "using namespace llvm;\n"+text+"\n")
	pass := &rules.Pass{Rule: rule, Backend: fixture.Backend(t, append(edits, edit)...)}
	if err := rule.Run(pass); err != nil {
		t.Fatal(err)
	}
	return pass
}

const unknown = "unknown"

// expect takes, for each text, a part of the one finding's message or help, "" for none, or unknown.
func expect(t *testing.T, rule *rules.Rule, prelude string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		pass, got := check(t, rule, prelude+text), ""
		for _, finding := range pass.Findings {
			got += finding.Message + " | " + finding.Help + "\n"
		}
		if got == "" && len(pass.Skips) > 0 {
			got = unknown + ": " + pass.Skips[0].Why
		}
		if len(pass.Findings) > 1 || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\n got %q, want %q", text, got, want)
		}
	}
}

// expectFix takes, for each text, a part of the file after the fix, or "" if there must be a finding without one.
func expectFix(t *testing.T, rule *rules.Rule, prelude string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		pass := check(t, rule, prelude+text)
		changed, _ := fix.Apply(pass.Backend.FS, pass.Findings)
		got := ""
		if file := changed[pass.Backend.Path(passFile)]; file != nil {
			_, got, _ = strings.Cut(strings.Join(strings.Fields(file.Text), " "), "using namespace llvm;")
		}
		if len(pass.Findings) == 0 || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\n got %.400q from %d findings, want %q", text, got, len(pass.Findings), want)
		}
	}
}

func TestNames(t *testing.T) {
	expect(t, missingName, "", map[string]string{
		"llvm::CodeGenOpt::Level L;":                          "use CodeGenOptLevel",
		"int N = ISD::SDIVREMM;":                              "did you mean ISD::SDIVREM?",
		"int N = MachineOperand::FrameDestroy;":               "only MachineInstr::FrameDestroy, in llvm/CodeGen/MachineInstr.h",
		"void f(const MachineFrameInf &MFI);":                 "did you mean MachineFrameInfo?",
		"void f(MachineInstr &MI) { MI.eraseFromParrent(); }": "did you mean eraseFromParent?",
		"void f(unsigned Reg) { Reg.isPhysical(); }":          "unsigned has no member isPhysical",
		"void f() { { int Size = 1; } Size++; }":              "nothing declares Size",
		"class Unwritten;\nstruct S : Unwritten {};":          "defines the base class Unwritten",
		"SmallVector<MCInstt, 4> V;":                          "MCInstt",
		"int N = ELF::R_MYISA_NONE2 + ELF::EM_MYISA2;":        "nor 1 other name of the target in ELF",
		"#include <gmpxx.h>\nBigNumber N;":                    unknown,
		"#include \"llvm/Support/OfAFork.h\"\nForksType N;":   unknown,
		"int N = mkstemp(nullptr);":                           unknown,

		"struct S { int Low; };\nint f() { return abs(offsetof(S, Low)); }":                          "",
		"int N = TargetLowering::Expand + ISD::NodeType::ADD;":                                       "",
		"template <class Base, bool Wide> struct S : Base { typename Base::Item Get(); };":           "",
		"void f() { struct Local { int depthOf(); }; Local L; L.depthOf(); }":                        "",
		"#define GETTER(N) int get##N();\nstruct S { GETTER(Depth) };\nint N = S().getDepth();":      "",
		"#define DECLARE(T) struct T {};\nDECLARE(Made)\nMade M;":                                    "",
		"namespace ISD { enum { Mine }; }\nint N = ::ISD::Mine;":                                     "",
		"using Flags = struct { int Wide; };\nusing Mode = enum { On };\nint N = Flags().Wide + On;": "",
		"void f() { constexpr int Size = 2; SmallVector<int, Size> V; }":                             "",
		"std::Whatever W; int N = Triple::nosucharch + UINT32_MAX + strlen(\"\");":                   "",
		"#if 0\nOptional<int> O;\n#endif\n// LLVMTargetMachine":                                      "",
	})
	expectFix(t, missingName, "", map[string]string{
		"llvm::Optional<Optional<int>> O = None;":                        "std::optional<std::optional<int>> O = std::nullopt;",
		"void g(ArrayRef<int>); void f() { g(None); }":                   "g({});",
		"int f(Optional<int> O) { return O.getValueOr(1); }":             "std::optional<int> O) { return O.value_or(1); }",
		"int f(MachineFrameInfo &M) { return M.getObjectAlignment(0); }": "",
	})
}

func TestAPastedEnumeratorIsPresent(t *testing.T) {
	pass := check(t, missingName, "#include \"llvm/Ops.h\"\nint N = ISD::STRICT_FADD + ISD::STRICT_FOO;",
		fixture.Create("../../../include/llvm/Ops.h", "namespace llvm::ISD {\nenum {\n#define OP(N) STRICT_##N,\n#include \"llvm/Ops.def\"\n};\n}\n"),
		fixture.Create("../../../include/llvm/Ops.def", "OP(FADD)\n"))
	if len(pass.Findings) != 1 || pass.Findings[0].Subject != "ISD::STRICT_FOO" {
		t.Errorf("got %+v", pass.Findings)
	}
}

func TestHeaders(t *testing.T) {
	cases := map[string]string{
		"llvm/Support/TargetRegistry.h": "include llvm/MC/TargetRegistry.h",
		"llvm/MC/TargetRegistry.hpp":    "include llvm/MC/TargetRegistry.h",
		"llvm/MC/MCFixupKindInfo.h":     "include llvm/MC/MCAsmBackend.h",
		"MyISAMCAsmInfo.h":              "include MCTargetDesc/MyISAMCAsmInfo.h",
		"MCInst.h":                      "include llvm/MC/MCInst.h",
		"llvm/CodeGen/MachineFuncton.h": "did you mean llvm/CodeGen/MachineFunction.h?",
		"llvm/Object/mcinst.h":          "did you mean llvm/MC/MCInst.h?",
		"llvm/MC/MCOperand.h":           "include llvm/MC/MCInst.h, which declares MCOperand",
		"llvm/IR/IntrinsicsMyISA.h":     "generate it",
		"llvm/Config/llvm-config.h":     "",
		"MyISAGenNothing.inc":           "",
		"stdio.h":                       "",
		"gmp.h":                         "",
	}
	for name, want := range cases {
		expect(t, missingHeader, "", map[string]string{`#include "` + name + `"`: want})
	}
}

func TestOnlyCompiledCodeCounts(t *testing.T) {
	unlisted := fixture.Create("Unlisted.cpp", "#include \"llvm/ADT/None.h\"\n{")
	for _, rule := range []*rules.Rule{missingHeader, unbalancedFile} {
		if pass := check(t, rule, "", unlisted); len(pass.Findings) > 0 {
			t.Errorf("%s checked a file that CMake does not list", rule.ID)
		}
	}
	expect(t, missingName, "", map[string]string{"#if CHAPTER > 2\n" + strings.Repeat("void f();\n", 1000) + "#endif": unknown})
}

func TestSignatures(t *testing.T) {
	const overrides, fails = "", "does not override"
	for _, test := range []struct{ theirs, mine, want string }{
		{"unsigned", "unsigned int", overrides},
		{"unsigned", "const uint32_t", overrides},
		{"uint64_t", "unsigned long", overrides},
		{"const char *", "char const Text[]", overrides},
		{"int *", "int *const", overrides},
		{"const Pointer &", "MCInst *const &", overrides},
		{"CallingConv::ID", "unsigned", overrides},
		{"MachineBasicBlock::iterator", "llvm::MachineInstrBundleIterator<MachineInstr>", overrides},
		{"unsigned", "int", fails},
		{"uint64_t", "int64_t", fails},
		{"uint64_t", "unsigned", fails},
		{"const MCInst &", "MCInst &", fails},
		{"const MCInst *", "const Pointer", fails},
		{"Register", "MCRegister", fails},
		{"MachineBasicBlock::iterator", "MachineInstr *", fails},
		{"ArrayRef<int>", "ArrayRef<const int>", fails},
		{"int, char, bool, long", "float, int, bool", "takes (float) in place of (char, long)"},
		{"SmallVector<int>", "SmallVector<int, 4>", unknown},
		{"long", "std::streamoff", unknown},
	} {
		text := fmt.Sprintf("struct A { virtual void f(%s); };\nstruct B : A { void f(%s) override; };", test.theirs, test.mine)
		expect(t, failedOverride, "using Pointer = MCInst *;\n", map[string]string{text: test.want})
	}
}

func TestBases(t *testing.T) {
	expect(t, failedOverride, "", map[string]string{
		"struct M : LLVMTargetMachine { void getObjFileLowering(int) override; };":              "does not override TargetMachine::getObjFileLowering",
		"template <class Base> struct B : Base { void f() override; };":                         unknown,
		"struct A { DECLARE_HOOKS(A); };\nstruct B : A { void f() override; };":                 unknown,
		"struct B : Elsewhere { void f() override; };":                                          unknown,
		"using X = Y;\nusing Y = X;\nstruct A : B, X {};\nstruct B : A { void f() override; };": unknown,
	})
	expect(t, unimplementedPureVirtual, "struct A { virtual void f() = 0; };\nstruct B : A {};\n", map[string]string{
		"B *P; void f(B &R);": "", "struct C : B { void f() override {} } Object;": "",
		"auto *P = new B;": "B does not", "auto P = std::make_unique<B>();": "B does not", "struct H { const B Field; };": "B does not",
	})
}

func TestOverrideFixes(t *testing.T) {
	const hooks = `struct A {
  virtual void copy(Register To, bool Kill, bool Renamable = false) const;
  virtual void place(int Block, int Slot, int Size);
  virtual bool hasFPImpl() const;
  bool hasFP() const;
  virtual MCRegister getReg();
};
`
	expectFix(t, failedOverride, hooks, map[string]string{
		"struct B : A { void copy(unsigned D, bool K) const override; };\nvoid B::copy(unsigned Dst, bool) const { use(Dst); }": "" +
			"copy(Register D, bool K, bool Renamable = false) const override; }; void B::copy(Register Dst, bool, bool Renamable) const",
		"struct B : A { void copy(Register D, const char *Why, bool K, bool R) const override {} };":  "copy(Register D, bool K, bool R) const",
		"struct B : A { bool hasFP() const override { return true; } bool f() { return hasFP(); } };": "hasFPImpl() const override",
		"struct B : A { unsigned getReg() const override { return 1; } };":                            "MCRegister getReg() override",

		"struct B : A { void copy(Register D, const char *Why, bool K, bool R) const override { use(Why); } };": "",
		"struct B : A { void place(int X, int Y) override { use(Y); } };":                                       "",
		"struct B : A { void place(int Block, int Slot) override {} void f() { place(1, 2); } };":               "",
	})
}

func TestTheSelectorGetsItsWrapper(t *testing.T) {
	pass := &rules.Pass{Rule: unrelatedResult, Backend: fixture.Backend(t,
		fixture.ReplaceAll("MyISAISelDAGToDAG.cpp", ": public SelectionDAGISelLegacy", ""),
		fixture.Replace("MyISAISelDAGToDAG.cpp", "return new MyISADAGToDAGISelLegacy(", "return new MyISADAGToDAGISel("))}
	if err := unrelatedResult.Run(pass); err != nil || len(pass.Findings) != 1 {
		t.Fatal(err, pass.Findings)
	}
	texts := func(edits []diag.Edit) (all string) {
		for _, edit := range edits {
			all += strings.Join(strings.Fields(edit.Text), " ")
		}
		return all
	}
	if got := texts(pass.Findings[0].Fix); got != "static char ID;new SelectionDAGISelLegacy( ID, std::make_unique<MyISADAGToDAGISel>(TM, OptLevel))" {
		t.Errorf("got %s", got)
	}
}

func TestDefinitions(t *testing.T) {
	expect(t, undefinedMember, "", map[string]string{
		"struct A { A(); virtual void f(); void used(); void unused(); };\nvoid g() { A Object; Object.used(); }": "A declares A, f and used",
		"struct A { void run(); };\nstruct B { void run() {} };\nvoid g(B &Other) { Other.run(); }":               "",
		"struct A { void run(); };\nstatic void neverCalled(A &Object) { Object.run(); }":                         "",
	})
	expect(t, undefinedFunction, "", map[string]string{
		"namespace llvm { void initializeMyISAFooPass(PassRegistry &); }\nvoid g(PassRegistry &R) { initializeMyISAFooPass(R); }": "INITIALIZE_PASS(MyISAFoo",
		"int scale(int);\nint scale(long) { return 1; }\nint g() { return scale(1); }":                                            "agree",
		"int fromAnotherLibrary();\nint g() { return fromAnotherLibrary(); }":                                                     unknown,
	})
}

func TestArgumentCounts(t *testing.T) {
	const classes = `struct A { A(int, int = 0); void f(int); template <class... T> void all(T...); };
struct B : A { using A::A; using A::f; void f(); };
`
	expect(t, wrongArgumentCount, classes, map[string]string{
		"void g(B *P) { P->f(1, 2); }":                                 "takes 0 or 1",
		"void g() { A Object; }":                                       "A is given 0 arguments, and takes 1 to 2",
		"auto P = std::make_unique<B>(1, 2, 3);":                       "B is given 3",
		"void g() { auto L = [](int X, int = 0) {}; L(); }":            "L is given 0",
		"void g(B &R) { R.f(1); R.all(); B X(1, 2), Y(X); }":           "",
		"template <class... T> void g(A &R, T... X) { R.f(X..., 1); }": "",
	})
}

func TestMisuse(t *testing.T) {
	expect(t, misusedName, "", map[string]string{
		"void f(int Size) { int Size = 1; }":                                             "declared twice",
		"void f(MCInst &I) { I->getOpcode(); }":                                          "no pointer",
		"void g(MCInst); void f() { g(MCInst); }":                                        "is a type",
		"void f(MCInst I) { I(1); }":                                                     "is no function",
		"int Count; void f() { Count X = 1; }":                                           "is no type",
		"void g(int); void f() { g(ISD); }":                                              "ISD is a namespace",
		"void f(ISD Node) {}":                                                            "ISD is a namespace, and a type is needed",
		"struct S { void f(int A, int A); };":                                            "A is declared twice",
		"int f(MCInst &I) { return I.getOpcode; }":                                       "is a method that is not called",
		"int f() { return MCInst::getOpcode(); }":                                        "without an object",
		"void f() { unsigned Size = 1; Size = case; }":                                   "case is a keyword",
		"struct S { MCInst *get(); };\nint f(S &X) { return X.get().getOpcode(); }":      "get returns what is a pointer",
		"struct B { MCInst &I; };\nstruct S : B { int f() { return I->getOpcode(); } };": "I is no pointer",
		"auto f() { return &MCInst::getOpcode; }":                                        "",
		"struct S : MCInst { int f() { return MCInst::getOpcode(); } };":                 "",
		"void f(int N) { { int N; } for (int I;;) {} int I; }":                           "",
		"void f(std::unique_ptr<MCInst> P) { P->getOpcode(); P.get(); }":                 "",
		"void f(void (*Run)(int)) { Run(sizeof(MCInst)); }":                              "",
	})
}

func TestAccess(t *testing.T) {
	const class = "class A { int Own; friend struct Pal; protected: int Kin; };\n"
	expect(t, inaccessibleMember, class, map[string]string{
		"int f(A &X) { return X.Kin; }":                                  "A::Kin is protected",
		"struct B : A { int f() { return Own; } };":                      "A::Own is private",
		"struct B : A { int f() { return Kin; } };":                      "",
		"struct Pal { int f(A &X) { return X.Own; } };":                  "",
		"struct B : A { using A::Kin; };\nint f(B &X) { return X.Kin; }": "",
	})
}

func TestSyntax(t *testing.T) {
	expect(t, syntaxError, "", map[string]string{
		"void f() {\n  int A = 1\n  int B = 2;\n}":                                                       "a ; is missing after 1",
		"void f() {\n  g(1,\n  h();\n}":                                                                  "this ( is never closed",
		"void f() {\n  g();\n    .add(1);\n}":                                                            ". cannot follow ;",
		"void f() {\n  g();\n  else\n    h();\n}":                                                        "this else follows no if",
		"void f() {\n  cont MCInst &I = g();\n}":                                                         "did you mean const?",
		"#inlude <vector>":                                                                               "did you mean include?",
		"#define \"llvm/MC/MCInst.h\"":                                                                   "needs the name of a macro",
		"void f() {\n  g(\"a);\n}":                                                                       "not closed on its line",
		"struct S { int f() cont override; };":                                                           "did you mean const?",
		"struct S { int f() return; };":                                                                  "return cannot follow",
		"stati inline bool f() { return true; }":                                                         "syntax error",
		"void f(int N) {\n  swich (N) {\n  case 1: break;\n  }\n}":                                       "did you mean switch?",
		"void f(int N) {\n  assert (N) {\n  case 1: break;\n  }\n}":                                      "cannot have a block",
		"void f(int N) {\n  switch (N) {\n  Mine ISD::ADD:\n    break;\n  }\n}":                          "a label starts with case",
		"void f(int N) {\n  if (N)\n    .add(1);\n}":                                                     "this if has no statement",
		"void f(int N) {\n  if (N) g();\n  case\n    h();\n}":                                            "this case has no :",
		"void f(int A, Wrong ArrayRef<int> B);":                                                          "syntax error",
		"Verbose(\"verbose\", 1);":                                                                       "Verbose has no result type",
		"struct S { int f(); };\nS::f() { return 1; }":                                                   "f has no result type",
		"#define Q(X) \\\n  #X\n/*\n#note\n*/\n#if 0\n#note\n#endif\n#pragma once":                       "",
		"struct S { S(); ~S(); };\nusing T = S;\nT::S() {}\nS::~S() {}\nstruct R { R(int); } Object(1);": "",
		"struct S {}\nvoid f() {}":                                                                       "a ; is missing after the class",
		"struct S {\n  void f();\n    int B) const;\n};":                                                 "this ) closes nothing",
		"#define each(X) for (;;)\nvoid f() {\n  each(A)\n  g();\n}":                                     "",
		"struct S {} Object;\nvoid f() { if (g()) LLVM_DEBUG(h(); h();); }":                              "",
	})
}

func TestFormsThatTheGrammarLacks(t *testing.T) {
	expect(t, syntaxError, "", map[string]string{
		"int f(int *L) { return (*L = 4, 1 | 2); }":                                        "",
		"void f(int N) { MCInst **All = new MCInst *[N]; }":                                "",
		"template <class T> int f(T V) { int N = typename T::type(V); return N; }":         "",
		"void f() { auto G = [](int A, ArrayRef<int> B = {}) { return A; }; G(1); }":       "",
		"template <class R> struct P { P<R>(const P<R> &O) : X(O.X) {} ~P<R>(); int X; };": "",
	})
	expect(t, wrongArgumentCount, "", map[string]string{"void f() { auto G = [](int A, ArrayRef<int> B = {}) { return A; }; G(1); }": ""})
}

func TestNamesThatGeneratorsMake(t *testing.T) {
	for name, isKnown := range map[string]bool{"MatchTable0": true, "MatchTable1": false, "MCK_add": true, "MCK__STAR_": false} {
		const guard = "#define GET_MATCHER_IMPLEMENTATION"
		pass := check(t, missingName, "", fixture.Replace("AsmParser/MyISAAsmParser.cpp", guard, "auto Made = "+name+";\n"+guard))
		if len(pass.Findings) > 0 || isKnown != (len(pass.Skips) == 0) {
			t.Errorf("%s gives %v and %v", name, pass.Findings, pass.Skips)
		}
	}
}

func TestAMacroBeforeAListOutlivesIt(t *testing.T) {
	pass := check(t, missingName, "#include \"llvm/Ops.h\"\nint N = TWICE(2);",
		fixture.Create("../../../include/llvm/Ops.h", "#define TWICE(N) (2 * N)\nenum {\n#define OP(N) N,\n#include \"llvm/Ops.def\"\n};\n"),
		fixture.Create("../../../include/llvm/Ops.def", "OP(FADD)\n#undef OP\n"))
	if len(pass.Findings)+len(pass.Skips) > 0 {
		t.Errorf("got %v and %v", pass.Findings, pass.Skips)
	}
}

func TestTemplateArguments(t *testing.T) {
	expect(t, wrongArgumentCount, "template <class T, int N, class C = T> struct Set {};\n", map[string]string{
		"using Assign = bool(int A, int B);\nbool f(Assign *Fn) { return Fn(1); }": "Fn is given 1 argument, and takes 2",
		"Set<int> S;":    "needs 2",
		"Set<int, 4> S;": "",
		"template <class T, int N = 1> struct Few;\ntemplate <class T, int N> struct Few {};\nFew<int> F;": "",
	})
}

func TestAHeaderInsideANamespace(t *testing.T) {
	pass := check(t, missingName, "namespace llvm {\n#include \"Notes.h\"\n}\nint N = llvm::Notes::Size + llvm::Notes::Sise;",
		fixture.Create("Notes.h", "namespace Notes { const int Size = 1; }\n"))
	if len(pass.Findings) != 1 || pass.Findings[0].Subject != "Notes::Sise" || len(pass.Skips) > 0 {
		t.Errorf("got %v and %v", pass.Findings, pass.Skips)
	}
}

func TestOmittedInitializers(t *testing.T) {
	expect(t, omittedInitializer, "struct Part { Part(int Size, bool Wide = true); };\n", map[string]string{
		"struct S { Part P; S() {} };":                           "P(int Size, [bool Wide])",
		"struct S { int &R; S() {} };":                           "it is a reference",
		"struct S { Part P{1}, *Q; S() {} };":                    "",
		"struct S { Part P; S(int N) : P(N) {} S() : S(1) {} };": "",
	})
}

func TestAssertions(t *testing.T) {
	expect(t, assertAlwaysHolds, "", map[string]string{
		`void f(int A) { assert(A && A > 1 || "big"); }`:                   "&& in place of ||",
		"#if STEP > 1\nvoid f() { assert(\"never\"); }\n#endif":            "llvm_unreachable",
		`void f(int A) { assert(A || A > 1 && "big"); assert(!"never"); }`: "",
	})
}

func TestUnsetFields(t *testing.T) {
	const class = "struct S { S(); void f(); int *P; };\n"
	expect(t, uninitializedMember, class, map[string]string{
		"S::S() {}\nvoid S::f() { if (!P) P = new int; }": "S::P is read",
		"S::S() {}\nvoid S::f() { ++*P; }":                "S::P is read",
		"S::S() : P() {}\nvoid S::f() { ++*P; }":          "",
		"S::S() {}\nvoid S::f() { P = new int; ++*P; }":   "",
		"S::S() {}\nvoid S::f() { fill(P); ++*P; }":       "",
		"S::S() {}\nvoid S::f() { ++*P; }\nS Global;":     "",
	})
}

func TestLifetimes(t *testing.T) {
	const builder = "struct MCInstBuilder { MCInstBuilder(int); MCInstBuilder &addImm(int); operator MCInst &(); };\n"
	expect(t, danglingReference, builder, map[string]string{
		`void f(StringRef S) { Twine T = Twine("a") + S + "b"; use(T); }`:  "the Twine T",
		"void f() { MCInst &I = MCInstBuilder(1).addImm(2); use(I); }":     "temporary MCInstBuilder",
		"StringRef f() { std::string S; return S; }":                       "points into the local S",
		`void f(StringRef S) { Twine T = Twine("a") + S; use(T); }`:        "",
		"void f(MCInstBuilder &B) { MCInst &I = B.addImm(2); use(I); }":    "",
		"StringRef f(const std::string &S) { StringRef R = S; return S; }": "",
	})
}
