package oracle

import "backendlint/rules"

const (
	returnsSaveList = "  return CSR_SaveList;"
	namesPass       = "  StringRef getPassName() const override { return PASS_NAME; }\n"
	callsBaseSaves  = "  TargetFrameLowering::determineCalleeSaves(MF, SavedRegs, RS);\n"
	padsWithZeros   = "    OS.write_zeros(Count);\n"
)

var withNegation = edits(
	addInstruction("let usesCustomInserter = 1 in\ndef NEG : Pseudo<(outs GPR:$rd), (ins GPR:$a), [(set i32:$rd, (ineg i32:$a))]>;"),
	replace(loweringHeader, "namespace llvm {", "#include \"MyISAInstrInfo.h\"\n#include \"MCTargetDesc/MyISAMCTargetDesc.h\"\n"+
		"#include \"llvm/CodeGen/MachineInstrBuilder.h\"\nnamespace llvm {"),
	replace(loweringHeader, "private:", `  MachineBasicBlock *EmitInstrWithCustomInserter(MachineInstr &MI, MachineBasicBlock *MBB) const override {
    BuildMI(*MBB, MI, MI.getDebugLoc(), MBB->getParent()->getSubtarget().getInstrInfo()->get(MyISA::SUB), MI.getOperand(0).getReg())
        .addReg(MyISA::R0)
        .addReg(MI.getOperand(1).getReg());
    MI.eraseFromParent();
    return MBB;
  }

private:`))

func crashing(name, rule, file, good, bad, at string) Fault {
	return Fault{Name: name, Edits: edits(replace(file, good, bad)), Want: want(rule, file, at), Stage: rules.CodeGen, Crashes: true}
}

func harmlessEdit(name, file, good, other string) Fault {
	return Fault{Name: name, Edits: edits(replace(file, good, other))}
}

// These are the mistakes that the histories of students' and hobbyists' backends teach, each with a harmless twin.
var _ = register("newcomer", []Fault{
	// C++ that compiles.
	crashing("result-not-returned", "missing-return", registerInfoCpp, "  OffsetOp.setImm(Offset);\n  return false;",
		"  OffsetOp.setImm(Offset);",
		"::eliminateFrameIndex"),
	harmlessEdit("ends-in-an-abort", registerInfoCpp, "  return Reserved;",
		"  if (getNumRegs())\n    return Reserved;\n  report_fatal_error(\"none\");"),
	wrongResult("case-falls-into-the-next", "missing-break", asmBackend,
		"    return Value >> 16;\n  case MyISA::fixup_myisa_branch16:\n  case MyISA::fixup_myisa_jump24:\n    return static_cast<int64_t>(Value) / 4;\n  default:\n    return Value;\n  }",
		"    return Value >> 16;\n  }\n  uint64_t Result;\n  switch (Kind) {\n  case MyISA::fixup_myisa_branch16:\n  case MyISA::fixup_myisa_jump24:\n"+
			"    Result = static_cast<int64_t>(Value) / 4;\n  default:\n    Result = Value;\n  }\n  return Result;", "Result = static_cast"),
	harmlessEdit("case-falls-through-to-go-on", asmBackend, "    return static_cast<int64_t>(Value) / 4;\n  default:\n",
		"    Value = static_cast<int64_t>(Value) / 4;\n    [[fallthrough]];\n  default:\n"),
	wrongResult("store-dropped", "discarded-result", loweringSource, "    Chain = DAG.getStore(Chain, DL, CLI",
		"    DAG.getStore(Chain, DL, CLI",
		"DAG.getStore(Chain, DL, CLI"),
	harmlessEdit("store-kept-through-a-local", loweringSource, "    Chain = DAG.getStore(Chain, DL, CLI",
		"    SDValue &Next = Chain;\n    Next = DAG.getStore(Chain, DL, CLI"),
	crashing("erased-in-a-range-loop", "erased-while-iterating", expanderCpp, "make_early_inc_range(MBB)", "MBB", "MI.eraseFromParent()").
		compiling("define i32 @f() {\n  ret i32 305419896\n}\n"),
	{
		Name: "erased-and-left",
		Edits: edits(replace(expanderCpp, "make_early_inc_range(MBB)", "MBB"),
			replace(expanderCpp, "      Changed = true;\n", "      runOnMachineFunction(MF);\n      return true;\n")),
	},
	crashing("analysis-usage-without-the-base", "base-method-not-called", expanderCpp, namesPass,
		namesPass+"  void getAnalysisUsage(AnalysisUsage &AU) const override { AU.setPreservesCFG(); }\n", "getAnalysisUsage"),
	crashing("callee-saves-without-the-base", "base-method-not-called", frameLoweringCpp,
		callsBaseSaves, "", "::determineCalleeSaves"),
	harmlessEdit("analysis-usage-with-the-base", expanderCpp, namesPass, namesPass+
		"  void getAnalysisUsage(AnalysisUsage &AU) const override {\n    AU.setPreservesCFG();\n    MachineFunctionPass::getAnalysisUsage(AU);\n  }\n"),
	{
		Name:   "dump-in-every-build",
		Edits:  edits(replace(expanderCpp, "      MI.eraseFromParent();", "      MI.dump();\n      MI.eraseFromParent();")),
		Want:   want("debug-only-call", expanderCpp, "MI.dump()"),
		InTree: "MachineInstr::dump",
	},
	harmlessEdit("dump-with-assertions", expanderCpp, "      MI.eraseFromParent();",
		"#ifndef NDEBUG\n      if (MI.isBundle())\n        MI.dump();\n#endif\n      MI.eraseFromParent();"),
	harmlessEdit("dump-in-a-lambda-for-assertions", expanderCpp, "      MI.eraseFromParent();",
		"      auto Show = [&] { MI.dump(); };\n#ifndef NDEBUG\n      Show();\n#endif\n      (void)Show;\n      MI.eraseFromParent();"),

	// Lowering and selection.
	inTD("selected-and-fallen-through", "misplaced-select-code", selectorCpp, "MVT::i32));\n    return;\n", "MVT::i32));\n", "SelectNodeTo").
		compiling("define void @f(ptr %p) {\n  %a = alloca i32\n  store ptr %a, ptr %p\n  ret void\n}\n"),
	crashing("patterns-never-tried", "misplaced-select-code", selectorCpp, "    SelectCode(N);", "    break;", "::Select(SDNode"),
	harmlessEdit("patterns-tried-after-the-switch", selectorCpp, "  default:\n    SelectCode(N);\n  }",
		"  default:\n    break;\n  }\n  SelectCode(N);"),
	crashing("stack-pointer-not-named", "dynamic-stack-not-set-up", loweringSource, "  setStackPointerRegisterToSaveRestore(MyISA::SP);\n", "",
		"ISD::DYNAMIC_STACKALLOC").compiling(Computations),
	wrongResult("array-without-a-frame-pointer", "dynamic-stack-not-set-up", frameLoweringCpp,
		" ||\n         MF.getFrameInfo().hasVarSizedObjects()", "", "::hasFPImpl"),
	harmlessEdit("frame-pointer-always", frameLoweringCpp, "MF.getFrameInfo().hasVarSizedObjects()", "true"),
	wrongResult("slots-overlap", "stack-slot-too-small", conventionsTD, "CCAssignToStack<4, 4>", "CCAssignToStack<2, 2>", "def CC_MyISA"),
	harmlessEdit("slot-of-the-types-size", conventionsTD, "CCAssignToStack<4, 4>", "CCAssignToStack<0, 4>"),
	wrongResult("constant-for-a-register", "operand-kind-mismatch", instructionsTD, "(ADDI R0, simm16", "(ADD R0, simm16", "(ADD R0"),
	harmlessInTD("constant-built-for-a-register", "def : Pat<(i32 (seteq i32:$a, 0)), (SLTU GPR:$a, (ADDI R0, 1))>;"),
	wrongResult("comparison-not-swapped", "opposites-selected-alike", instructionsTD, "def : SwappedCompare<setgt, SLT>;",
		"def : Pat<(i32 (setgt i32:$a, i32:$b)), (SLT GPR:$a, GPR:$b)>;", "(setgt"),
	harmlessInTD("alike-against-zero", "def : Pat<(i32 (setugt i32:$a, 0)), (SNE GPR:$a, R0)>;\ndef : Pat<(i32 (setne i32:$a, 0)), (SNE GPR:$a, R0)>;"),
	inTD("subtraction-commutes", "wrongly-commutable", instructionsTD, "def SUB :", "let isCommutable = 1 in def SUB :", "isCommutable").
		compiling("define i32 @f(i32 %a, i32 %b) {\n  %x = sub i32 %a, %b\n  %y = sub i32 %b, %a\n  %z = or i32 %x, %y\n  ret i32 %z\n}\n"),
	harmlessEdit("multiplication-commutes", instructionsTD, "let Predicates = [HasMul] in", "let Predicates = [HasMul], isCommutable = 1 in"),
	inTD("plain-constant-as-an-immediate", "plain-constant-as-immediate", selectorCpp, "getTargetConstant(0,", "getConstant(0,",
		"getConstant(0,").
		compiling("define void @f(ptr %p, ptr %q) {\n  %a = alloca i32\n  store volatile i32 0, ptr %q\n  store volatile ptr %a, ptr %p\n  ret void\n}\n"),
	harmlessEdit("plain-constant-that-is-only-asked", selectorCpp, "CurDAG->getTargetConstant(0, SDLoc(N), MVT::i32));",
		"CurDAG->getTargetConstant(CurDAG->getConstant(0, SDLoc(N), MVT::i32).getOpcode() * 0, SDLoc(N), MVT::i32));"),
	{
		Name: "select-of-another-type",
		Edits: edits(replace(loweringSource, "  return DAG.getNode(MyISAISD::LO, DL, MVT::i32, Hi,",
			"  SDValue Wide = DAG.getNode(ISD::ZERO_EXTEND, DL, MVT::i64, Hi);\n"+
				"  Hi = DAG.getNode(ISD::SELECT, DL, MVT::i32, Hi, Wide, Hi);\n  return DAG.getNode(MyISAISD::LO, DL, MVT::i32, Hi,")),
		Want: want("wrong-node-type", loweringSource, "ISD::SELECT, DL"),
	},
	{
		Name: "inserter-leaves-its-pseudo",
		Base: withNegation, Edits: edits(replace(loweringHeader, "    MI.eraseFromParent();\n", "")),
		Want: want("incomplete-hook", loweringHeader, "EmitInstrWithCustomInserter"), Variant: Variant{IR: negates, FileType: "asm"},
	},
	{Name: "inserter-erases-its-pseudo", Edits: withNegation, Variant: Variant{IR: negates}},

	// Registers.
	inTD("argument-not-live-in", "incomplete-hook", loweringSource, "MF.addLiveIn(VA.getLocReg(), &MyISA::GPRRegClass)", "VA.getLocReg()",
		"::LowerFormalArguments").builtAs(verifying(negates)),
	{
		Name:   "class-aligned-in-bytes",
		Edits:  edits(replace(registersTD, "[i32], 32,", "[i32], 4,")),
		Want:   want("bad-alignment", registersTD, "def GPR"),
		InTree: "TargetRegisterInfo::getSpillAlign",
	},
	wrongResult("link-register-not-callee-saved", "link-register-not-saved", conventionsTD, "(add LR, FP, R8", "(add FP, R8", "def CSR"),
	wrongResult("link-register-only-in-saved-regs", "link-register-not-saved", conventionsTD, "(add LR, FP, R8", "(add FP, R8", "def CSR").
		after(replace(frameLoweringCpp, callsBaseSaves, callsBaseSaves+"  SavedRegs.set(MyISA::LR);\n")),
	{
		Name: "link-register-saved-and-not-preserved",
		Edits: edits(replace(conventionsTD, "def CSR : CalleeSavedRegs<(add LR, FP", "def CSR : CalleeSavedRegs<(add FP"),
			replace(registerInfoCpp, returnsSaveList,
				"  static const MCPhysReg Saved[] = {MyISA::LR, MyISA::FP, MyISA::R8, MyISA::R9, MyISA::R10, MyISA::R11, 0};\n  return Saved;")),
	},
	crashing("no-save-list", "wrong-register-list", registerInfoCpp, returnsSaveList, "  return nullptr;", "::getCalleeSavedRegs"),
	wrongResult("save-list-shorter-than-the-mask", "wrong-register-list", registerInfoCpp, returnsSaveList,
		"  static const MCPhysReg Saved[] = {MyISA::LR, MyISA::FP, MyISA::R11, 0};\n  return Saved;", "::getCalleeSavedRegs"),
	crashing("reserved-set-has-no-size", "wrong-register-list", registerInfoCpp, "Reserved(getNumRegs());", "Reserved;", "::getReservedRegs"),
	harmlessEdit("reserved-set-sized-later", registerInfoCpp, "Reserved(getNumRegs());", "Reserved;\n  Reserved.resize(getNumRegs());"),
	inTD("zero-register-not-reserved", "constant-register-not-reserved", registerInfoCpp, "  Reserved.set(MyISA::R0);\n", "",
		"::getReservedRegs").failingAt(rules.CodeGen).builtAs(verifying("define i32 @f() {\n  ret i32 5\n}\n")),
	harmlessEdit("zero-register-reserved-in-a-loop", registerInfoCpp, "  Reserved.set(MyISA::R0);\n",
		"  for (unsigned Reg : {MyISA::R0})\n    Reserved.set(Reg);\n"),

	// Objects.
	wrongResult("enumerator-as-the-number", "enumerator-encoded", codeEmitter, "Ctx.getRegisterInfo()->getEncodingValue(MO.getReg())",
		"MO.getReg()", "::getMachineOpValue"),
	harmlessEdit("number-through-a-local", codeEmitter, "    return Ctx.getRegisterInfo()->getEncodingValue(MO.getReg());",
		"  {\n    MCRegister Reg = MO.getReg();\n    return Ctx.getRegisterInfo()->getEncodingValue(Reg);\n  }"),
	inTD("padding-only-claimed", "padding-not-written", asmBackend, padsWithZeros, "", "writeNopData").
		compiling("define void @f() {\n  ret void\n}\ndefine void @g() align 64 {\n  ret void\n}\n"),
	harmlessEdit("padding-refused", asmBackend, padsWithZeros+"    return true;", "    return Count == 0;"),
})
