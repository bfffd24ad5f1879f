package oracle

import "backendlint/rules"

const (
	selectorCpp = "MyISAISelDAGToDAG.cpp"

	addsLargeConstant = "  BuildMI(MBB, I, DL, get(MyISA::ADD), DestReg)\n      .addReg(SrcReg)\n      .addReg(MyISA::AT)\n      " +
		".setMIFlag(Flags);\n"
	pushesCondition = "    Cond.push_back(Next->getOperand(0));\n"
	tailCalls       = "define i32 @g(i32 %a) noinline {\n  ret i32 %a\n}\n" +
		"define i32 @f(i32 %a) {\n  %r = tail call i32 @g(i32 %a)\n  ret i32 %r\n}\n"
)

// wrongResult is a fault of one edit, after which Computations go wrong.
func wrongResult(name, rule, file, good, bad, at string) Fault {
	return Fault{
		Name: name, Edits: edits(replace(file, good, bad)), Want: want(rule, file, at), Stage: rules.Silent, Miscomputes: ComputationCalls,
	}
}

// These are the faults of rules/machine that concern frames, calls, branches and the nodes of lowering.
var _ = register("frames", []Fault{
	wrongResult("stack-not-restored-from-frame-pointer", "unbalanced-frame", frameLoweringCpp,
		"MyISA::SP, MyISA::FP, 0,", "MyISA::SP, MyISA::SP, 0,", "::emitEpilogue"),
	wrongResult("call-frame-grows-twice", "unbalanced-frame", frameLoweringCpp,
		"      Size = -Size;", "      Size = Size + 0;", "::eliminateCallFramePseudoInstr"),
	{
		Name:        "large-frame-gets-no-room",
		Edits:       edits(replace(instrInfoCpp, addsLargeConstant, "")),
		Want:        want("unbalanced-frame", frameLoweringCpp, "::emitPrologue"),
		Miscomputes: ComputationCalls,
	},
	wrongResult("frame-pointer-set-before-it-is-saved", "clobbered-register", frameLoweringCpp,
		"  std::advance(I, MFI.getCalleeSavedInfo().size());\n", "", "MyISA::FP, MyISA::SP, 0"),
	wrongResult("far-offset-added-twice", "wrong-slot-address", registerInfoCpp, "    Offset = 0;\n", "", "::eliminateFrameIndex"),
	{
		Name:        "slot-address-lacks-the-frame-size",
		Edits:       edits(replace(frameLoweringCpp, "MFI.getObjectOffset(FI) + MFI.getStackSize()", "MFI.getObjectOffset(FI)")),
		Want:        want("wrong-slot-address", registerInfoCpp, "::eliminateFrameIndex"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:        "frame-pointer-saved-through-itself",
		Edits:       edits(replace(frameLoweringCpp, "      FrameReg = MyISA::SP;", "      break;")),
		Want:        want("wrong-slot-address", registerInfoCpp, "::eliminateFrameIndex"),
		Miscomputes: ComputationCalls,
	},
	wrongResult("copy-adds-one", "wrong-copy-or-spill", instrInfoCpp, "KillSrc))\n      .addImm(0);", "KillSrc))\n      .addImm(1);",
		"get(MyISA::ADDI), DestReg)"),
	wrongResult("low-bits-lost", "wrong-expansion", expanderCpp, "Value & 0xffff", "Value & 0xfff", "MyISA::LUI"),
	wrongResult("folded-offset-lost", "wrong-address-parts", selectorCpp, "      Displacement = Value;\n", "", "getSignedTargetConstant"),
	wrongResult("byval-copied-backwards", "wrong-call-lowering", loweringSource, "Copy, CLI.OutVals[I], Size", "CLI.OutVals[I], Copy, Size",
		"getMemcpy"),
	wrongResult("variable-arguments-have-no-slot", "wrong-call-lowering", loweringSource,
		"    MF.getInfo<MyISAMachineFunctionInfo>()->VarArgsFrameIndex =\n", "", "Info->VarArgsFrameIndex"),
	{
		Name:    "result-read-by-the-convention-of-arguments",
		Edits:   edits(replace(loweringSource, "AnalyzeCallResult(CLI.Ins, RetCC_MyISA)", "AnalyzeCallResult(CLI.Ins, CC_MyISA)")),
		Want:    want("wrong-call-lowering", loweringSource, "AnalyzeCallResult"),
		Stage:   rules.CodeGen,
		Crashes: true,
		Variant: Variant{IR: Computations},
	},
	{
		Name:        "tail-call-not-refused",
		Edits:       edits(replace(loweringSource, "  CLI.IsTailCall = false;\n", "")),
		Want:        want("wrong-call-lowering", loweringSource, "::LowerCall"),
		Miscomputes: []Call{{"f", []int32{5}, 5}},
		Variant:     Variant{IR: tailCalls},
	},
	{
		Name:    "call-sequence-of-two-sizes",
		Edits:   edits(replace(loweringSource, "StackSize, 0, DL);", "StackSize, 4, DL);")),
		Want:    want("wrong-call-lowering", loweringSource, "getCALLSEQ_START"),
		Stage:   rules.CodeGen,
		Variant: verifying(swapsArguments),
	},
	{
		Name:    "result-past-the-last",
		Edits:   edits(replace(loweringSource, "Glue = Result.getValue(2);", "Glue = Result.getValue(3);")),
		Want:    want("wrong-node-value", loweringSource, "Result.getValue(3)"),
		Variant: Variant{IR: Computations},
	},
	{
		Name:    "call-node-has-no-glue",
		Edits:   edits(replace(instructionsTd, "SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]", "SDNPOptInGlue, SDNPVariadic]")),
		Want:    want("node-lacks-operands", loweringSource, "MyISAISD::CALL"),
		Crashes: true,
		Variant: Variant{IR: Computations},
	},
	{
		Name:    "condition-not-given",
		Edits:   edits(replace(instrInfoCpp, pushesCondition, "")),
		Want:    want("wrong-branch-hook", instrInfoCpp, "TBB = Next->getOperand(1)"),
		Variant: verifying(Computations),
	},
	wrongResult("register-as-opcode", "misused-enumerator", instrInfoCpp, "get(MyISA::ADD), DestReg)", "get(MyISA::AT), DestReg)",
		"get(MyISA::AT)"),
	wrongResult("branch-without-a-fixup", "incomplete-hook", "MCTargetDesc/MyISAMCCodeEmitter.cpp",
		"  Fixups.push_back(MCFixup::create(0, MI.getOperand(OpNo).getExpr(),\n"+
			"                                   MyISA::fixup_myisa_jump24, /*PCRel=*/true));\n", "", "::getJumpTargetOpValue"),
	{
		Name:  "alignment-as-a-logarithm",
		Edits: edits(replace(loweringSource, "Align(4)", "Align(3)")),
		Want:  want("bad-alignment", loweringSource, "Align(3)"),
	},
	{
		Name: "every-register-reserved",
		Edits: edits(replace(registerInfoCpp, "  return Reserved;",
			"  for (MCPhysReg Reg : MyISA::GPRRegClass)\n    Reserved.set(Reg);\n  return Reserved;")),
		Want: want("too-few-registers", registerInfoCpp, "::getReservedRegs"),
	},

	// Other correct ways to write the same things. Each twin serves the rules that its comment names.
	{
		// unbalanced-frame, wrong-slot-address, constant-does-not-fit
		Name: "harmless-frame-by-subtraction",
		Edits: edits(
			replace(instrInfoCpp, "isInt<16>(Value)", "isInt<12>(Value)"),
			replace(instrInfoCpp, "MyISA::AT).addImm(Value)", "MyISA::AT).addImm(-Value)"),
			replace(instrInfoCpp, "get(MyISA::ADD), DestReg)", "get(MyISA::SUB), DestReg)"),
			replace(registerInfoCpp, "Base, Offset);\n    Base = MyISA::AT;\n    Offset = 0;",
				"Base, Offset - 8);\n    Base = MyISA::AT;\n    Offset = 8;")),
	},
	{
		// wrong-copy-or-spill, register-outside-class, misused-enumerator
		Name:  "harmless-copy-by-or-with-zero",
		Edits: edits(copyAs("  BuildMI(MBB, I, DL, get(MyISA::OR), DestReg).addReg(MyISA::R0).addReg(SrcReg, getKillRegState(KillSrc));")),
	},
	{
		// wrong-expansion, misread-operand, pseudo-not-expanded
		Name: "harmless-expansion-masks-both-halves",
		Edits: edits(
			replace(expanderCpp, "Value >> 16", "(Value & 0xffff0000) >> 16"),
			replace(expanderCpp, "MI.getOperand(1).getImm()", "MI.getOperand(0).isImm() ? MI.getOperand(0).getImm() : MI.getOperand(1).getImm()"),
			replace(expanderCpp, "MI.eraseFromParent();", "MBB.erase(&MI);")),
	},
	{
		// wrong-node-value, wrong-call-lowering, wrong-node-type, node-lacks-operands, bad-alignment, undeclared-register-effect
		Name: "harmless-call-lowered-as-in-tutorials",
		Edits: edits(
			replace(loweringSource, "  CLI.IsTailCall = false;\n", "  bool &IsTailCall = CLI.IsTailCall;\n  IsTailCall = false;\n"),
			replace(loweringSource, "Align(4)", "Align(1 << 2)"),
			replace(loweringSource, "VReg, MVT::i32)", "VReg, MVT(MVT::i32))"),
			replace(loweringSource, "MVT::i32, Hi,\n                     getTargetSymbol(Op, DAG, MyISA::S_LO));",
				"MVT::i32, {Hi, getTargetSymbol(Op, DAG, MyISA::S_LO)});"),
			replace(loweringSource, "    Chain = Result.getValue(1);\n    Glue = Result.getValue(2);\n    InVals.push_back(Result);",
				"    Chain = Result.getValue(1);\n    Glue = Chain.getValue(2);\n    InVals.push_back(Chain.getValue(0));")),
	},
	{
		// wrong-branch-hook, missing-codegen-hook, incomplete-hook
		Name: "harmless-condition-of-two-operands",
		Edits: edits(
			replace(instrInfoCpp, pushesCondition, "    Cond.push_back(Next->getOperand(1));\n"+pushesCondition),
			replace(instrInfoCpp, "get(MyISA::BNZ)).addReg(Cond[0].getReg())", "get(MyISA::BNZ)).addReg(Cond[1].getReg())"),
			replace(instrInfoCpp, "MBB.getFirstTerminator()->eraseFromParent();", "MBB.erase(MBB.getFirstTerminator());")),
	},
	{
		// wrong-address-parts
		Name:  "harmless-address-is-never-split",
		Edits: edits(replace(selectorCpp, "      Base = Addr.getOperand(0);\n      Displacement = Value;\n", "      Displacement = 0;\n")),
	},
	{
		// too-few-registers, stack-pointer-not-reserved, reserved-register-alias, scavenging-not-set-up
		Name: "harmless-more-registers-reserved-in-a-loop",
		Edits: edits(
			replace(registerInfoCpp, "  Reserved.set(MyISA::SP);\n",
				"  for (MCPhysReg Reg : {MyISA::SP, MyISA::R7, MyISA::R11})\n    Reserved.set(Reg);\n"),
			replace("MyISARegisterInfo.td", "DwarfRegNum<[12]>;", "DwarfRegNum<[12]> { let Aliases = [R11]; }"),
			replace(registerInfoCpp, "MyISA::AT, Base, Offset);\n    Base = MyISA::AT;", "MyISA::R7, Base, Offset);\n    Base = MyISA::R7;")),
	},
	{
		// opcode-without-case, unhandled-operand-kind, trap-is-terminator
		Name: "harmless-printer-refuses-what-cannot-come",
		Edits: edits(
			lastAction("setOperationAction(ISD::TRAP, MVT::Other, Legal);"),
			addInstruction("let target = 0, isTrap = 1 in\ndef TRAP : FormatJ<0x53, (ins), \"trap\", [(trap)]>;"),
			replace("MyISAAsmPrinter.cpp", "  default:\n", "  case MachineOperand::MO_FrameIndex:\n  default:\n"),
			replace("MyISAAsmPrinter.cpp", "  MCInst Inst;",
				"  if (MI->getOpcode() == MyISA::LI)\n    report_fatal_error(\"Unhandled opcode\");\n  MCInst Inst;"),
			replace("MyISAAsmPrinter.cpp", "#include \"MyISA.h\"", "#include \"MCTargetDesc/MyISAMCTargetDesc.h\"\n#include \"MyISA.h\"")),
	},
})
