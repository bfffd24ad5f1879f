package oracle

import (
	"backendlint/evidence/fixture"
	"backendlint/rules"
)

// These are mistakes that stand behind a macro, a condition, a helper or a second root. The edits that put one there are harmless.
var _ = register("indirect", []Fault{
	{Name: "configured", Edits: configured},
	wrongResult("mistake-in-a-live-branch", "wrong-copy-or-spill", instrInfoCpp, ".addImm(0); // live", ".addImm(1);", "ADDI), DestReg)").
		after(configured...),
	{
		Name: "unknown-member-in-a-live-branch", Base: configured,
		Edits: edits(replace(instrInfoCpp, ".addImm(0); // live", ".addImmediate(0);")),
		Want:  want("missing-name", instrInfoCpp, "addImmediate"),
	},
	{
		Name: "mistake-in-a-dead-branch", Base: configured,
		Edits: edits(replace(instrInfoCpp, ".addImm(0); // dead", ".addImmediate(1, Nothing);")),
	},

	{Name: "undecided", Edits: undecided},
	{
		Name: "semicolon-lost-before-an-if", Base: undecided,
		Edits: edits(replace(registerInfoCpp, "Reserved(getNumRegs());", "Reserved(getNumRegs())")),
		Want:  want("syntax-error", registerInfoCpp, "Reserved(getNumRegs())"),
	},
	crashing("return-lost-after-an-if", "missing-return", registerInfoCpp, "  return Reserved;\n", "", "::getReservedRegs").
		after(undecided...).failingAt(rules.StartUp),
	{
		Name: "return-in-the-branch-that-is-compiled",
		Edits: edits(replace(registerInfoCpp, "  return Reserved;\n",
			"#ifndef MYISA_UNFINISHED\n  return Reserved;\n#else\n  Reserved.set(MyISA::R0);\n#endif\n")),
	},

	{Name: "matcher-has-its-own-root", Edits: twoRoots},
	{
		Name: "enum-of-the-second-root-not-asked-for", Base: twoRoots,
		Edits: edits(replace(mcTargetDescH, "#define GET_INSTRINFO_ENUM\n", "")),
		Want:  want("missing-guard", mcTargetDescH, "MyISAGenInstrInfo.inc"),
	},
	{
		Name: "guard-misspelt-before-a-file-of-unknown-guards", Base: pseudosLowered,
		Edits: edits(replace("MyISARegisterInfo.h", "GET_REGINFO_HEADER", "GET_REG_INFO_HEADER")),
		Want:  want("unknown-guard", "MyISARegisterInfo.h", "GET_REG_INFO_HEADER"),
	},

	{Name: "results-under-a-condition", Edits: resultsUnderACondition},
	inTD("conditional-result-is-restored", "result-register-callee-saved", conventionsTD, "FP, R8", "FP, R1, R8", "def CSR").
		after(resultsUnderACondition...).compiling("define i32 @one() {\n  ret i32 1\n}\n"),

	{Name: "slot-under-a-condition", Edits: slotUnderACondition},
	wrongResult("conditional-slots-overlap", "stack-slot-too-small", conventionsTD, "CCAssignToStack<4, 4>>>", "CCAssignToStack<2, 2>>>",
		"def CC_MyISA").after(slotUnderACondition...),

	{Name: "address-split-by-a-helper", Edits: addressSplitByAHelper},
	wrongResult("helper-loses-the-offset", "wrong-address-parts", selectorCpp, "      Displacement = Value;\n", "",
		"getSignedTargetConstant").after(addressSplitByAHelper...),

	{Name: "helper-changes-its-copy-of-the-base", Edits: baseChangedByAHelper},
	wrongResult("helper-changes-the-base", "wrong-address-parts", selectorCpp, "isSum(SDValue Part", "isSum(SDValue &Part",
		"getSignedTargetConstant").after(baseChangedByAHelper...),

	{Name: "block-given-through-a-reference", Edits: blockGivenByAHelper("*&Block", "Block", "TBB")},
	{Name: "block-given-through-a-pointer", Edits: blockGivenByAHelper("**Block", "*Block", "&TBB")},
	{
		Name: "block-given-to-a-copy", Edits: blockGivenByAHelper("*Block", "Block", "TBB"),
		Want: want("wrong-branch-hook", instrInfoCpp, "Cond.push_back"), Variant: verifying(Computations),
	},

	{Name: "immediate-copied-by-a-method", Edits: immediateCopiedByAMethod},
	wrongResult("copied-immediate-too-wide", "constant-does-not-fit", instrInfoCpp, "isInt<16>(Value)", "isInt<32>(Value)",
		".addImm(Value)").after(immediateCopiedByAMethod...),

	{Name: "twin-for-the-selector", Edits: twinForTheSelector},
	inTD("twin-prints-another-operand", "operand-not-printed", instructionsTD, `"sub\t$rd, $rs, $rt"`, `"sub\t$rd, $rs, $rs"`, "$rs, $rs").
		after(twinForTheSelector...),

	{Name: "call-lowered-in-two-ways", Edits: callLoweredInTwoWays},
	{
		Name: "neither-way-has-a-pattern", Base: callLoweredInTwoWays,
		Edits:   edits(replace(instructionsTd, "def : Pat<(MyISACall texternalsym:$target), (CALL texternalsym:$target)>;\n", "")),
		Want:    want("unmatched-symbol", loweringSource, "getTargetExternalSymbol"),
		Stage:   rules.Silent,
		Says:    "callr…__udivsi3",
		Variant: Variant{IR: binaryIR("udiv i32 %a, %b"), FileType: "asm"},
	},

	{Name: "specifier-for-data", Edits: specifierForData},
	{
		Name: "only-the-specifier-has-a-relocation", Base: specifierForData,
		Edits: edits(replace(objectWriter, "  case MyISA::fixup_myisa_lo16:\n    return R_MYISA_LO16;\n", "")),
		Want:  want("fixup-without-relocation", objectWriter, "::getRelocType"),
	},
})

var (
	configured = edits(
		fixture.Create("MyISAConfig.h", "#define MYISA_FIRST 1\n#define MYISA_REVISION 2\n"),
		replace(instrInfoCpp, "#include \"MyISASubtarget.h\"\n", "#include \"MyISAConfig.h\"\n#include \"MyISASubtarget.h\"\n"),
		replace(instrInfoCpp, "KillSrc))\n      .addImm(0);",
			"KillSrc))\n#if MYISA_REVISION > MYISA_FIRST\n      .addImm(0); // live\n#else\n      .addImm(0); // dead\n#endif"))

	undecided = edits(replace(registerInfoCpp, "  return Reserved;\n",
		"#ifdef MYISA_KEEPS_R8\n  Reserved.set(MyISA::R8);\n#endif\n  return Reserved;\n"))

	twoRoots = edits(fixture.Create("MyISAAsm.td", "include \"MyISA.td\"\n"),
		replace("CMakeLists.txt", "MyISA.td)\n\ntablegen(LLVM MyISAGenAsmMatcher.inc -gen-asm-matcher)\n",
			"MyISAAsm.td)\ntablegen(LLVM MyISAGenAsmMatcher.inc -gen-asm-matcher)\nset(LLVM_TARGET_DEFINITIONS MyISA.td)\n"))

	pseudosLowered = edits(
		replace("CMakeLists.txt", "\nadd_public", "tablegen(LLVM MyISAGenMCPseudoLowering.inc -gen-pseudo-lowering)\n\nadd_public"),
		replace(cxxPrinter, "public:\n", "public:\n  bool lowerPseudoInstExpansion(const MachineInstr *MI, MCInst &Inst);\n"),
		replace(cxxPrinter, "} // namespace\n", "} // namespace\n\n#include \"MyISAGenMCPseudoLowering.inc\"\n"))

	resultsUnderACondition = edits(replace(conventionsTD, "CCIfType<[i32], CCAssignToReg<[R1, R2]>>",
		"CCIf<\"ValNo < 2\", CCAssignToReg<[R1, R2]>>"))

	slotUnderACondition = edits(replace(conventionsTD, "  CCAssignToStack<4, 4>",
		"  CCIf<\"ValNo < 100\", CCIfType<[i32], CCAssignToStack<4, 4>>>,\n  CCAssignToStack<0, 4>"))

	addressSplitByAHelper = edits(
		replace(selectorCpp, "SDValue &Offset);\n",
			"SDValue &Offset);\n  bool split(SDValue Addr, SDValue &Base, SDValue &Offset, bool Strict);\n"),
		replace(selectorCpp, "SDValue &Offset) {\n", `SDValue &Offset) {
  return split(Addr, Base, Offset, false);
}

bool MyISADAGToDAGISel::split(SDValue Addr, SDValue &Base, SDValue &Offset, bool Strict) {
  if (Strict && Addr.getOpcode() == ISD::TargetGlobalAddress)
    return false;
`))

	baseChangedByAHelper = edits(
		replace(selectorCpp, "// Any address matches", `static bool isSum(SDValue Part, SDValue Whole) {
  Part = Whole;
  return Part.getOpcode() == ISD::ADD;
}

// Any address matches`),
		replace(selectorCpp, "      Displacement = Value;\n", "      Displacement = Value;\n      (void)isSum(Base, Addr);\n"))

	immediateCopiedByAMethod = edits(
		replace(instructionsTD, `DecoderMethod = "decodeSImm16" in`, `DecoderMethod = "decodeSImm16", EncoderMethod = "getSImm16" in`),
		replace(codeEmitter, "private:\n", `private:
  unsigned getSImm16(const MCInst &MI, unsigned OpNo, SmallVectorImpl<MCFixup> &Fixups, const MCSubtargetInfo &STI) const {
    return MI.getOperand(OpNo).getImm();
  }
`))

	twinForTheSelector = edits(replace(instructionsTD, `def SUB : AluRR<0x08, "sub", sub>;`, `let hasSideEffects = 0 in
def SUB : AluRR<0x08, "sub", null_frag>;
let isCodeGenOnly = 1 in
def SUB32 : FormatR<0x08, (outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "sub\t$rd, $rs, $rt", [(set i32:$rd, (sub i32:$rs, i32:$rt))]>;`))

	callLoweredInTwoWays = edits(
		replace(loweringSource, "  CLI.IsTailCall = false;\n", "  CLI.IsTailCall = false;\n  auto Lower = [&]() -> SDValue {\n"),
		replace(loweringSource, "    InVals.push_back(Result);\n  }\n  return Chain;\n", `    InVals.push_back(Result);
  }
  return Chain;
  };
  if (MF.getFrameInfo().hasVarSizedObjects())
    return Lower();
  return Lower();
`))

	specifierForData = edits(replace(objectWriter, "  switch (Fixup.getKind()) {\n",
		"  if (Target.getSpecifier() == 9)\n    return R_MYISA_32;\n  switch (Fixup.getKind()) {\n"))
)

func blockGivenByAHelper(param, target, arg string) []fixture.Edit {
	return edits(
		replace(instrInfoCpp, "    TBB = Next->getOperand(1).getMBB();\n", "    takeBlock(*Next, "+arg+");\n"),
		replace(instrInfoCpp, "using namespace llvm;\n", "using namespace llvm;\n\n"+
			"static void takeBlock(MachineInstr &Branch, MachineBasicBlock "+param+") {\n  "+target+" = Branch.getOperand(1).getMBB();\n}\n"))
}
