package oracle

import (
	"slices"

	"backendlint/evidence/fixture"
	"backendlint/rules"
)

const (
	instrInfoCpp     = "MyISAInstrInfo.cpp"
	registerInfoCpp  = "MyISARegisterInfo.cpp"
	frameLoweringCpp = "MyISAFrameLowering.cpp"
	expanderCpp      = "MyISAExpandPseudo.cpp"

	copyInstruction = "  BuildMI(MBB, I, DL, get(MyISA::ADDI), DestReg)\n      .addReg(SrcReg, getKillRegState(KillSrc))\n      .addImm(0);\n"
	addsExpander    = "addPass(createMyISAExpandPseudoPass());"
	lastInstruction = "// These bracket each call"
	growsStack      = "  TII.addImmediate(MBB, I, MyISA::SP, MyISA::SP, -Size,\n                   MachineInstr::FrameSetup);\n"

	swapsArguments  = "declare void @g(i32, i32)\ndefine void @f(i32 %a, i32 %b) {\n  call void @g(i32 %b, i32 %a)\n  ret void\n}\n"
	keepsManyValues = "define void @f(ptr %p) {\n  %v = load volatile <20 x i32>, ptr %p\n  store volatile <20 x i32> %v, ptr %p\n  ret " +
		"void\n}\n"
	negates = "define i32 @f(i32 %a) {\n  %n = sub i32 0, %a\n  ret i32 %n\n}\n"
	traps   = "declare void @llvm.trap()\ndefine i32 @f(i32 %a) {\n  call void @llvm.trap()\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n"
)

func copyAs(statements string) fixture.Edit {
	return replace(instrInfoCpp, copyInstruction, statements+"\n")
}

func addInstruction(record string) fixture.Edit {
	return replace(instructionsTd, lastInstruction, record+"\n\n"+lastInstruction)
}

func verifying(ir string) Variant { return Variant{IR: ir, Flags: verified.Flags} }

// withLowClass gives the first source of SUB a class of its own, without AT.
var withLowClass = edits(
	replace("MyISARegisterInfo.td", "def GPR :", "def Low : RegisterClass<\"MyISA\", [i32], 32, (sequence \"R%u\", 1, 7)>;\ndef GPR :"),
	addInstruction("let isCodeGenOnly = 1 in\ndef ADDL : FormatR<0x01, (outs GPR:$rd), (ins GPR:$rs, Low:$rt), \"add\\t$rd, $rs, $rt\", []>;"))

var _ = register("machine", []Fault{
	// Instructions against their records.
	{
		Name:    "too-few-operands",
		Edits:   edits(copyAs("  BuildMI(MBB, I, DL, get(MyISA::ADDI), DestReg).addReg(SrcReg);")),
		Want:    want("wrong-instruction-operands", instrInfoCpp, "DestReg).addReg(SrcReg);"),
		Says:    "Too few operands",
		Variant: verifying(swapsArguments),
	},
	{
		Name:    "too-many-operands",
		Edits:   edits(copyAs("  BuildMI(MBB, I, DL, get(MyISA::ADDI), DestReg).addReg(SrcReg).addImm(0).addImm(1);")),
		Want:    want("wrong-instruction-operands", instrInfoCpp, "addImm(1);"),
		Says:    "Extra explicit operand",
		Variant: verifying(swapsArguments),
	},
	{
		Name:    "def-as-use",
		Edits:   edits(copyAs("  auto MIB = BuildMI(MBB, I, DL, get(MyISA::ADDI));\n  MIB.addReg(DestReg);\n  MIB.addReg(SrcReg).addImm(0);")),
		Want:    want("wrong-instruction-operands", instrInfoCpp, "auto MIB"),
		Says:    "Explicit definition marked as use",
		Variant: verifying(swapsArguments),
	},
	{
		Name: "immediate-for-a-register",
		Edits: edits(copyAs("  auto Make = [&](unsigned Opcode) { return BuildMI(MBB, I, DL, get(Opcode), DestReg); };\n" +
			"  Make(MyISA::ADD).addReg(SrcReg).addImm(0);")),
		Want:    want("wrong-instruction-operands", instrInfoCpp, "Make(MyISA::ADD)"),
		Says:    "Expected a register operand",
		Variant: verifying(swapsArguments),
	},
	{
		Name:    "machine-node-too-few",
		Edits:   edits(replace("MyISAISelDAGToDAG.cpp", ",\n                         CurDAG->getTargetConstant(0, SDLoc(N), MVT::i32));", ");")),
		Want:    want("wrong-instruction-operands", "MyISAISelDAGToDAG.cpp", "SelectNodeTo"),
		Variant: verified,
	},
	{
		Name:    "register-outside-class",
		Base:    withLowClass,
		Edits:   edits(copyAs("  BuildMI(MBB, I, DL, get(MyISA::ADDL), DestReg).addReg(SrcReg).addReg(MyISA::R0);")),
		Want:    want("register-outside-class", instrInfoCpp, "MyISA::R0"),
		Variant: verifying(swapsArguments),
	},
	{
		Name:        "guard-wider-than-field",
		Edits:       edits(replace(instrInfoCpp, "isInt<16>(Value)", "isInt<32>(Value)")),
		Want:        want("constant-does-not-fit", instrInfoCpp, ".addImm(Value)"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:    "operand-read-as-another-kind",
		Edits:   edits(replace(expanderCpp, "getOperand(1).getImm()", "getOperand(0).getImm()")),
		Want:    want("misread-operand", expanderCpp, "getOperand(0).getImm()"),
		Variant: Variant{IR: "define i32 @f() {\n  ret i32 305419896\n}\n"},
	},
	{
		Name:    "node-without-an-operand",
		Edits:   edits(replace(loweringSource, "MyISAISD::LO, DL, MVT::i32, Hi,", "MyISAISD::LO, DL, MVT::i32,")),
		Want:    want("node-lacks-operands", loweringSource, "MyISAISD::LO"),
		Crashes: true,
	},

	// What code generation asks of the backend.
	{
		Name:    "no-copy-phys-reg",
		Edits:   withoutHook("MyISAInstrInfo.h", instrInfoCpp, "bool RenamableSrc = false)", "copyPhysReg"),
		Want:    want("missing-codegen-hook", "MyISAInstrInfo.h", "class MyISAInstrInfo"),
		Variant: Variant{IR: swapsArguments},
	},
	{
		Name:  "relaxation-without-hooks",
		Edits: edits(replace("MyISATargetMachine.cpp", addsExpander, addsExpander+" addPass(&BranchRelaxationPassID);")),
		Want:  want("missing-codegen-hook", "MyISAInstrInfo.h", "class MyISAInstrInfo"),
	},
	{
		Name:        "copy-backwards",
		Edits:       edits(copyAs("  BuildMI(MBB, I, DL, get(MyISA::ADDI), SrcReg).addReg(DestReg).addImm(0);")),
		Want:        want("wrong-copy-or-spill", instrInfoCpp, "SrcReg).addReg(DestReg)"),
		Stage:       rules.Silent,
		Miscomputes: ComputationCalls,
	},
	{
		Name:        "spill-too-narrow",
		Edits:       edits(replace(instrInfoCpp, "MyISA::STW", "MyISA::STH")),
		Want:        want("wrong-copy-or-spill", instrInfoCpp, "MyISA::STH"),
		Stage:       rules.Silent,
		Miscomputes: ComputationCalls,
	},
	{
		Name: "copy-aborts-for-the-class",
		Edits: edits(copyAs("  if (MyISA::GPRRegClass.contains(DestReg, SrcReg))\n    llvm_unreachable(\"Impossible reg-to-reg " +
			"copy\");\n" + copyInstruction)),
		Want:    want("wrong-copy-or-spill", instrInfoCpp, "llvm_unreachable"),
		Variant: Variant{IR: swapsArguments},
	},
	{
		Name:    "pseudo-never-expanded",
		Edits:   edits(addInstruction("def NEG : Pseudo<(outs GPR:$rd), (ins GPR:$a), [(set i32:$rd, (ineg i32:$a))]>;")),
		Want:    want("pseudo-not-expanded", instructionsTd, "def NEG"),
		Variant: Variant{IR: negates, FileType: "obj"},
	},
	{
		Name:    "expanding-pass-not-added",
		Edits:   edits(replace("MyISATargetMachine.cpp", addsExpander, "")),
		Want:    want("pseudo-not-expanded", instructionsTd, "def LI"),
		Variant: Variant{FileType: "obj"},
	},
	{
		Name:    "pseudo-not-erased",
		Edits:   edits(replace(expanderCpp, "      MI.eraseFromParent();\n", "")),
		Want:    want("pseudo-not-expanded", expanderCpp, "::runOnMachineFunction"),
		Variant: Variant{FileType: "obj"},
	},
	{
		Name: "no-custom-inserter",
		Edits: edits(addInstruction("let usesCustomInserter = 1 in\ndef NEG : Pseudo<(outs GPR:$rd), (ins GPR:$a), [(set i32:$rd, (ineg " +
			"i32:$a))]>;")),
		Want:    want("pseudo-not-expanded", instructionsTd, "def NEG"),
		Crashes: true,
		Variant: Variant{IR: negates},
	},
	{
		Name:  "global-operand-not-lowered",
		Edits: edits(replace("MyISAAsmPrinter.cpp", "MO_GlobalAddress:", "MO_FrameIndex:")),
		Want:  want("unhandled-operand-kind", "MyISAAsmPrinter.cpp", "unexpected kind of operand"),
	},
	{
		Name: "virtual-register-with-scavenging-off",
		Edits: edits(
			replace(registerInfoCpp, "#include \"llvm/Support/MathExtras.h\"",
				"#include \"llvm/CodeGen/MachineRegisterInfo.h\"\n#include \"llvm/Support/MathExtras.h\""),
			replace(registerInfoCpp, "    TII.addImmediate(MBB, II, MyISA::AT, Base, Offset);\n    Base = MyISA::AT;",
				"    Register Sum = MBB.getParent()->getRegInfo().createVirtualRegister(&MyISA::GPRRegClass);\n"+
					"    TII.addImmediate(MBB, II, Sum, Base, Offset);\n    Base = Sum;")),
		Want:    want("scavenging-not-set-up", registerInfoCpp, "createVirtualRegister"),
		Variant: verifying(Computations),
	},
	{
		Name: "trap-is-terminator",
		Base: edits(
			lastAction("setOperationAction(ISD::TRAP, MVT::Other, Legal);"),
			addInstruction("let target = 0 in\ndef TRAP : FormatJ<0x53, (ins), \"trap\", [(trap)]>;")),
		Edits:   edits(replace(instructionsTd, "let target = 0 in\ndef TRAP", "let target = 0, isTerminator = 1 in\ndef TRAP")),
		Want:    want("trap-is-terminator", instructionsTd, "isTerminator = 1 in"),
		Variant: verifying(traps),
	},

	{
		Name:    "frame-index-not-replaced",
		Edits:   edits(replace(registerInfoCpp, "  BaseOp.ChangeToRegister(Base, /*isDef=*/false);\n", "")),
		Want:    want("incomplete-hook", registerInfoCpp, "::eliminateFrameIndex"),
		Crashes: true,
	},
	{
		Name:        "result-never-analyzed",
		Edits:       edits(replace(loweringSource, "  CCInfo.AnalyzeReturn(Outs, RetCC_MyISA);\n", "")),
		Want:        want("incomplete-hook", loweringSource, "DAG.getMachineFunction(), Locs"),
		Stage:       rules.Silent,
		Miscomputes: ComputationCalls,
	},
	{
		Name:    "register-argument-not-given",
		Edits:   edits(replace(loweringSource, "      InVals.push_back(DAG.getCopyFromReg(Chain, DL, VReg, MVT::i32));\n", "")),
		Want:    want("incomplete-hook", loweringSource, "::LowerFormalArguments"),
		Crashes: true,
	},
	{
		Name: "stack-not-given-back",
		Edits: edits(replace(frameLoweringCpp, "  TII.addImmediate(MBB, Return, MyISA::SP, MyISA::SP, "+
			"MFI.getStackSize(),\n                   MachineInstr::FrameDestroy);\n", "")),
		Want:        want("unbalanced-frame", frameLoweringCpp, "::emitEpilogue"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:        "frame-pointer-never-set",
		Edits:       edits(replace(frameLoweringCpp, "    TII.addImmediate(MBB, I, MyISA::FP, MyISA::SP, 0, MachineInstr::FrameSetup);\n", "")),
		Want:        want("unbalanced-frame", frameLoweringCpp, "::emitPrologue"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:    "copy-of-an-illegal-type",
		Edits:   edits(replace(loweringSource, "VReg, MVT::i32)", "VReg, MVT::i16)")),
		Want:    want("wrong-node-type", loweringSource, "VReg, MVT::i16"),
		Variant: Variant{IR: negates},
	},
	{
		Name: "printer-knows-some-opcodes",
		Edits: edits(replace("MyISAAsmPrinter.cpp", "  MCInst Inst;", "  switch (MI->getOpcode()) {\n  case MyISA::RET:\n    break;\n"+
			"  default:\n    report_fatal_error(\"Unhandled opcode\");\n  }\n  MCInst Inst;"),
			replace("MyISAAsmPrinter.cpp", "#include \"MyISA.h\"", "#include \"MCTargetDesc/MyISAMCTargetDesc.h\"\n#include \"MyISA.h\"")),
		Want: want("opcode-without-case", "MyISAAsmPrinter.cpp", "Unhandled opcode"),
	},

	// Registers.
	{
		Name:  "stack-pointer-reserved-and-freed",
		Edits: edits(replace(registerInfoCpp, "  return Reserved;", "  Reserved.reset(MyISA::SP);\n  return Reserved;")),
		Want:  want("stack-pointer-not-reserved", registerInfoCpp, "::getReservedRegs"),
	},
	{
		Name:    "frame-pointer-not-reserved",
		Edits:   edits(replace(registerInfoCpp, "Reserved.set(MyISA::FP);", "Reserved.set(MyISA::AT);")),
		Want:    want("stack-pointer-not-reserved", registerInfoCpp, "::getReservedRegs"),
		Variant: Variant{IR: Computations, Flags: []string{"-frame-pointer=all"}},
	},
	{
		Name: "half-of-a-reserved-register-is-free",
		Edits: edits(replace("MyISARegisterInfo.td", "def AT : MyISAReg<12, \"at\">, DwarfRegNum<[12]>;",
			"def AT : MyISAReg<12, \"at\">, DwarfRegNum<[12]> { let Aliases = [R11]; }")),
		Want:   want("reserved-register-alias", registerInfoCpp, "MyISA::AT"),
		InTree: "MachineVerifier::visitMachineFunctionBefore",
	},
	{
		Name: "expansion-clobbers-a-register",
		Edits: edits(
			replace(expanderCpp, "TII.get(MyISA::LUI), Reg)", "TII.get(MyISA::LUI), MyISA::R1)"),
			replace(expanderCpp, ".addReg(Reg)", ".addReg(MyISA::R1)")),
		Want:        want("clobbered-register", expanderCpp, "MyISA::LUI"),
		Miscomputes: ComputationCalls,
	},
	{
		Name: "prologue-clobbers-an-argument",
		Edits: edits(replace(frameLoweringCpp, growsStack, "  BuildMI(MBB, I, DebugLoc(), TII.get(MyISA::LI), MyISA::R1).addImm(Size);\n"+
			"  BuildMI(MBB, I, DebugLoc(), TII.get(MyISA::SUB), MyISA::SP).addReg(MyISA::SP).addReg(MyISA::R1);\n")),
		Want:        want("clobbered-register", frameLoweringCpp, "MyISA::LI"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:        "frame-pointer-not-saved",
		Edits:       edits(replace(frameLoweringCpp, "  if (hasFP(MF))\n    SavedRegs.set(MyISA::FP);\n", "")),
		Want:        want("clobbered-register", frameLoweringCpp, "MyISA::FP, MyISA::SP, 0"),
		Miscomputes: ComputationCalls,
	},
	{
		Name:    "scratch-not-reserved",
		Edits:   edits(replace(registerInfoCpp, "  Reserved.set(MyISA::AT);\n", "")),
		Want:    want("clobbered-register", instrInfoCpp, "MyISA::LI"),
		Variant: Variant{IR: keepsManyValues},
	},
	{
		Name: "call-without-a-mask",
		Edits: edits(replace(loweringSource, "  Ops.push_back(\n      DAG.getRegisterMask(TRI->getCallPreservedMask(MF, "+
			"CLI.CallConv)));\n", "")),
		Want:        want("undeclared-register-effect", loweringSource, "::LowerCall"),
		Miscomputes: ComputationCalls,
	},
	{
		Name: "return-lists-no-registers",
		Edits: edits(replace(loweringSource, "    Ops.push_back(DAG.getRegister(VA.getLocReg(), MVT::i32));\n  }\n  Ops[0] = Chain;\n  if (Glue)",
			"  }\n  Ops[0] = Chain;\n  if (Glue)")),
		Want:        want("undeclared-register-effect", loweringSource, "OutVals[VA.getValNo()],"),
		Miscomputes: ComputationCalls,
	},
	{
		Name: "flags-never-defined",
		Base: edits(replace("MyISARegisterInfo.td", "// The allocator tries",
			"let Namespace = \"MyISA\" in\ndef FLAGS : Register<\"flags\">;\n\n// The allocator tries")),
		Edits:   edits(replace(instructionsTd, "def BNZ :", "let Uses = [FLAGS] in\ndef BNZ :")),
		Want:    want("undeclared-register-effect", instructionsTd, "Uses = [FLAGS]"),
		Stage:   rules.CodeGen,
		Variant: verified,
	},

	// Other correct ways to write the same things.
	{
		Name: "harmless-builder-in-branches",
		Edits: edits(copyAs("  auto MIB = BuildMI(MBB, I, DL, get(KillSrc ? MyISA::ADD : MyISA::ADDI));\n" +
			"  MIB.addReg(DestReg, RegState::Define).addReg(SrcReg, getKillRegState(KillSrc));\n" +
			"  if (KillSrc)\n    MIB.addReg(MyISA::R0);\n  else\n    MIB.addImm(0);\n  MIB.addReg(MyISA::SP, RegState::Implicit);")),
	},
	{
		Name: "harmless-pseudo-declares-its-scratch",
		Edits: edits(
			replace(instructionsTd, "  let isReMaterializable = 1;\n", "  let Defs = [R7];\n"),
			replace(instrInfoCpp, "  BuildMI(MBB, I, DL, get(MyISA::LI), MyISA::AT).addImm(Value).setMIFlag(Flags);\n",
				"  BuildMI(MBB, I, DL, get(MyISA::LUI), MyISA::AT).addImm((Value >> 16) & 0xffff);\n"+
					"  BuildMI(MBB, I, DL, get(MyISA::ORI), MyISA::AT).addReg(MyISA::AT).addImm(Value & 0xffff);\n"),
			replace(expanderCpp, "TII.get(MyISA::LUI), Reg)", "TII.get(MyISA::LUI), MyISA::R7)"),
			replace(expanderCpp, ".addReg(Reg)", ".addReg(MyISA::R7)")),
	},
	{
		Name: "harmless-prologue-uses-a-temporary",
		Edits: edits(replace(frameLoweringCpp, growsStack, "  BuildMI(MBB, I, DebugLoc(), TII.get(MyISA::LI), MyISA::R5).addImm(Size);\n"+
			"  BuildMI(MBB, I, DebugLoc(), TII.get(MyISA::SUB), MyISA::SP).addReg(MyISA::SP).addReg(MyISA::R5);\n")),
	},
	{
		Name:  "harmless-pseudo-that-nothing-makes",
		Edits: slices.Concat(withLowClass, edits(addInstruction("def NEG : Pseudo<(outs GPR:$rd), (ins GPR:$a), []>;"))),
	},
})
