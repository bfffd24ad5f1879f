package oracle

import "backendlint/rules"

const (
	cxxAsmInfo   = "MCTargetDesc/MyISAMCAsmInfo.cpp"
	cxxLowering  = "MyISAISelLowering.cpp"
	cxxRegisters = "MyISARegisterInfo.cpp"
	cxxDesc      = "MCTargetDesc/MyISAMCTargetDesc.cpp"
)

var _ = register("cxx", []Fault{{
	Name:  "local-misspelt",
	Edits: edits(replace(cxxRegisters, "setImm(Offset)", "setImm(Offst)")),
	Want:  want("missing-name", cxxRegisters, "Offst"),
}, {
	Name:  "inherited-field-is-gone",
	Edits: edits(replace(cxxAsmInfo, "  MinInstAlignment", "  UseDotAlignForAlignment = true;\n  MinInstAlignment")),
	Want:  want("missing-name", cxxAsmInfo, "UseDotAlignForAlignment"),
}, {
	Name:  "member-of-another-class",
	Edits: edits(replace(cxxPrinter, "Inst.setOpcode(MI->getOpcode())", "Inst.setOpcode(MI->getStackSize())")),
	Want:  want("missing-name", cxxPrinter, "getStackSize"),
}, {
	Name:  "optional-has-no-hasValue",
	Edits: edits(replace(cxxMachine, "RM.value_or(Reloc::Static)", "RM.hasValue() ? *RM : Reloc::Static")),
	Want:  want("missing-name", cxxMachine, "hasValue"),
}, {
	Name:  "method-renamed",
	Edits: edits(replaceAll(cxxLowering, "CCInfo.getStackSize()", "CCInfo.getNextStackOffset()")),
	Want:  want("missing-name", cxxLowering, "getNextStackOffset"),
}, {
	Name:  "initializer-names-no-field",
	Edits: edits(replace(cxxBackend, "OSABI(OSABI)", "OsAbi(OSABI)")),
	Want:  want("missing-name", cxxBackend, "OsAbi"),
}, {
	Name:  "namespace-not-opened",
	Edits: edits(replace(cxxPass, "using namespace llvm;", "")),
	Want:  want("missing-name", cxxPass, "class MyISAExpandPseudo"),
}, {
	Name:  "header-not-included",
	Edits: edits(replace(cxxPass, "  bool Changed = false;", "  getTheMyISATarget();\n  bool Changed = false;")),
	Want:  want("missing-include", cxxPass, "getTheMyISATarget"),
}, {
	Name: "function-declared-further-down",
	Edits: edits(
		replace(cxxPass, "  bool Changed = false;", "  bool Changed = startsChanged();"),
		replace(cxxPass, "return Changed;\n}", "return Changed;\n}\n\nstatic bool startsChanged() { return false; }"),
	),
	Want: want("missing-include", cxxPass, "Changed = startsChanged()"),
}, {
	Name:  "private-method-of-llvm",
	Edits: edits(replace(cxxAsmInfo, "printExpr(OS, *Expr.getSubExpr());", "Expr.getSubExpr()->print(OS, this);")),
	Want:  want("inaccessible-member", cxxAsmInfo, "print(OS"),
}, {
	Name:  "dot-on-a-pointer",
	Edits: edits(replace(cxxPrinter, "Inst.setOpcode(MI->getOpcode())", "Inst.setOpcode(MI.getOpcode())")),
	Want:  want("misused-name", cxxPrinter, "MI.getOpcode"),
}, {
	Name:  "call-lacks-an-argument",
	Edits: edits(replace(cxxLowering, "StackSize, 0, DL);\n\n  for", "StackSize, DL);\n\n  for")),
	Want:  want("wrong-argument-count", cxxLowering, "getCALLSEQ_START"),
}, {
	Name:  "construction-has-an-extra-argument",
	Edits: edits(replace(cxxEmitter, "new MyISAMCCodeEmitter(Ctx)", "new MyISAMCCodeEmitter(MII, Ctx)")),
	Want:  want("wrong-argument-count", cxxEmitter, "new MyISAMCCodeEmitter"),
}, {
	Name:  "factory-of-another-type",
	Edits: edits(replace(cxxDesc, "createMyISAMCInstrInfo()", "createMyISAMCInstrInfo(const Triple &TT)")),
	Want:  want("wrong-function-type", cxxDesc, "RegisterMCInstrInfo"),
}, {
	Name:  "selector-without-its-wrapper",
	Edits: edits(replace(cxxSelector, "return new MyISADAGToDAGISelLegacy(", "return new MyISADAGToDAGISel(")),
	Want:  want("unrelated-result", cxxSelector, "return new"),
}, {
	Name: "selector-added-without-its-wrapper",
	Edits: edits(
		replace(cxxMachine, "using namespace llvm;", `#include "llvm/CodeGen/SelectionDAGISel.h"

using namespace llvm;

struct BareSelector : SelectionDAGISel {
  explicit BareSelector(TargetMachine &TM) : SelectionDAGISel(TM) {}
  void Select(SDNode *N) override {}
};`),
		replace(cxxMachine, "    addPass(createMyISAISelDag(", "    addPass(new BareSelector(*TM));\n    addPass(createMyISAISelDag("),
	),
	Want:    want("unrelated-result", cxxMachine, "new BareSelector"),
	Stage:   rules.StartUp,
	Crashes: true,
}, {
	Name:  "factory-outside-the-namespace",
	Edits: edits(replace(cxxEmitter, "llvm::createMyISAMCCodeEmitter", "createMyISAMCCodeEmitter")),
	Want:  want("undefined-function", "MCTargetDesc/MyISAMCTargetDesc.h", "createMyISAMCCodeEmitter"),
}, {
	Name:  "case-written-twice",
	Edits: edits(replace(cxxWriter, "  case FK_Data_4:\n", "  case FK_Data_4:\n  case llvm::FK_Data_4:\n")),
	Want:  want("duplicate-case", cxxWriter, "llvm::FK_Data_4"),
}, {
	Name: "string-ref-to-a-temporary",
	Base: edits(replace(cxxPrinter, "  MCInst Inst;\n",
		"  MCInst Inst;\n  std::string Note = std::string(40, '-');\n  OutStreamer->emitRawComment(Note);\n")),
	Edits: edits(replace(cxxPrinter, "std::string Note", "StringRef Note")),
	Want:  want("dangling-reference", cxxPrinter, "StringRef Note"),
	Stage: rules.Silent,
}, {
	Name:  "semicolon-lost",
	Edits: edits(replace(cxxRegisters, "Reserved.set(MyISA::R0);", "Reserved.set(MyISA::R0)")),
	Want:  want("syntax-error", cxxRegisters, "MyISA::R0"),
}, {
	Name:  "semicolon-lost-in-a-class",
	Edits: edits(replace(cxxPass, "(MachineFunction &MF) override;", "(MachineFunction &MF) override")),
	Want:  want("syntax-error", cxxPass, "runOnMachineFunction"),
}, {
	Name:  "parenthesis-lost",
	Edits: edits(replace(cxxRegisters, "Reserved.set(MyISA::R0);", "Reserved.set(MyISA::R0;")),
	Want:  want("syntax-error", cxxRegisters, "MyISA::R0"),
}, {
	Name:  "keyword-misspelt",
	Edits: edits(replace(cxxPass, "getPassName() const override", "getPassName() const overide")),
	Want:  want("syntax-error", cxxPass, "overide"),
}, {
	Name:  "directive-misspelt",
	Edits: edits(replace(cxxPass, `#include "MyISASubtarget.h"`, `#inlude "MyISASubtarget.h"`)),
	Want:  want("syntax-error", cxxPass, "#inlude"),
}, {
	Name:  "method-not-called",
	Edits: edits(replace(cxxPass, "MI.getOperand(0).getReg();", "MI.getOperand(0).getReg;")),
	Want:  want("misused-name", cxxPass, "getReg;"),
}, {
	Name:  "alignment-as-a-number",
	Edits: edits(replace(cxxLowering, "setMinFunctionAlignment(Align(4))", "setMinFunctionAlignment(4)")),
	Want:  want("outdated-conversion", cxxLowering, "setMinFunctionAlignment"),
}, {
	Name:  "fixup-with-a-location",
	Edits: edits(replace(cxxEmitter, "create(0, Half, Kind)", "create(0, Half, Kind, SMLoc())")),
	Want:  want("outdated-conversion", cxxEmitter, "SMLoc()"),
}, {
	Name:  "string-copied-from-a-reference",
	Edits: edits(replace("MyISASubtarget.cpp", "  if (CPU.empty())", "  std::string Name = CPU;\n  if (Name.empty())")),
	Want:  want("outdated-conversion", "MyISASubtarget.cpp", "Name = CPU"),
}, {
	Name:  "field-left-out-of-the-initializers",
	Edits: edits(replace("MyISASubtarget.cpp", ", TLInfo(TM, *this) {}", " {}")),
	Want:  want("omitted-initializer", "MyISASubtarget.cpp", "MyISASubtarget::MyISASubtarget"),
}, {
	Name:      "assertion-with-or",
	Edits:     edits(replace(cxxPass, "  bool Changed = false;", "  assert(ID == 1 || \"never met\");\n  bool Changed = false;")),
	Want:      want("assert-always-holds", cxxPass, "never met"),
	Unchanged: true,
}, {
	Name: "field-never-set",
	Base: edits(
		cxxMember("unsigned Skips = 0;\n  void *operator new(size_t Size) { return memset(::operator new(Size), 1, Size); }"),
		replace(cxxPass, "  bool Changed = false;", "  if (Skips)\n    return false;\n  bool Changed = false;"),
	),
	Edits:   edits(replace(cxxPass, "Skips = 0;", "Skips;")),
	Want:    want("uninitialized-member", cxxPass, "Skips;"),
	Stage:   rules.CodeGen,
	Crashes: true,
	Variant: Variant{FileType: "asm"},
}, {
	Name:    "subtarget-of-the-selector-never-set",
	Edits:   edits(replace(cxxSelector, "    Subtarget = &MF.getSubtarget<MyISASubtarget>();\n", "")),
	Want:    want("uninitialized-member", cxxSelector, "Subtarget = nullptr"),
	Stage:   rules.CodeGen,
	Crashes: true,
}, {
	// The twins of misused-name, outdated-conversion, assert-always-holds, duplicate-case and dangling-reference.
	Name: "harmless-uses-that-look-wrong",
	Edits: edits(replace(cxxPass, "  bool Changed = false;", `  auto Size = &MachineInstr::getOpcode;
  unsigned ISD = Size != nullptr;
  assert(ISD == 0 || (ISD > 0 && "counted"));
  switch (ISD) {
  case 1:
    switch (ISD) {
    case 1:
      break;
    }
  }
  std::string Name = "expand";
  StringRef View = Name;
  bool Changed = View.empty();`), replace(cxxLowering, "setMinFunctionAlignment(Align(4))", "setMinFunctionAlignment(Align{2 * 2})")),
}, {
	// The twins of omitted-initializer, uninitialized-member, unrelated-result, wrong-function-type and undefined-function.
	Name: "harmless-declarations-that-look-wrong",
	Edits: edits(
		cxxMember("char &Self = ID;\n  MachineFunction *Current;\n  explicit MyISAExpandPseudo(int) : MyISAExpandPseudo() {}"),
		replace(cxxPass, "  bool Changed = false;", "  Current = &MF;\n  bool Changed = Current == nullptr;"),
		replace(cxxPass, "  return new MyISAExpandPseudo();", "  using Expander = MyISAExpandPseudo;\n  return new Expander(1);"),
		replace(cxxDesc, "static MCInstrInfo *createMyISAMCInstrInfo()",
			"using Table = MCInstrInfo;\nvoid neverUsed();\n\nstatic Table *createMyISAMCInstrInfo(void)"),
	),
}, {
	Name:  "harmless-class-that-is-only-declared",
	Edits: edits(replace("MCTargetDesc/MyISAMCTargetDesc.h", "class MCAsmBackend;", "class MCAsmBackend;\nclass MCAsmLayout;")),
}, {
	Name: "harmless-forms-that-the-grammar-lacks",
	Edits: edits(replace(cxxPass, "  bool Changed = false;", `  struct Pair { Pair(int A) : A(A){}; int A; } One(1);
  const int &Count(One.A);
  for (const char *P = "ab"; char C = *P; ++P)
    One.A += C + Count;
  bool Changed = false;`), cxxMember("unsigned Low : 1;\n  unsigned : 0;\n  struct { int Size; } First, Second;")),
}, {
	Name: "harmless-friend-and-argument-lookup",
	Edits: edits(replace(cxxPass, "namespace {\n", `namespace cost {
class Weight {
  int Value = 0;
  friend int weigh(const Weight &W, int Scale);
};
int weigh(const Weight &W, int Scale = 1) { return W.Value * Scale; }
} // namespace cost

int myISAWeight() { return weigh(cost::Weight()) + abs(-1); }

namespace {
`)),
}, {
	Name: "harmless-definitions-in-a-fragment",
	Edits: edits(
		cxxMember("void prepare();"), replace(cxxPass, "  bool Changed = false;", "  bool Changed = false;\n  prepare();"),
		replace(cxxPass, "char MyISAExpandPseudo::ID = 0;", "#include \"MyISAPrepare.ipp\"\n\nchar MyISAExpandPseudo::ID = 0;"),
		create("MyISAPrepare.ipp", "void MyISAExpandPseudo::prepare() {}\n"),
	),
}, {
	Name: "harmless-namesake-in-another-class",
	Edits: edits(
		cxxMember("const Function &getFunction() const;"),
		replace(cxxPass, "  bool Changed = false;", "  bool Changed = false;\n  (void)MF.getFunction();"),
	),
}})
