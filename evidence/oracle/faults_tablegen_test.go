package oracle

import (
	"slices"

	"backendlint/evidence/fixture"
	"backendlint/rules"
)

const (
	rootTD         = "MyISA.td"
	conventionsTD  = "MyISACallingConv.td"
	formatsTD      = "MyISAInstrFormats.td"
	instructionsTD = "MyISAInstrInfo.td"
	registersTD    = "MyISARegisterInfo.td"
)

// inTD is a fault that is one replacement in a .td file, and one finding on a line of it that holds at.
func inTD(name, rule, file, old, replacement, at string) Fault {
	return Fault{Name: name, Edits: edits(replace(file, old, replacement)), Want: want(rule, file, at)}
}

// harmlessInTD adds records to the end of the instructions.
func harmlessInTD(name, records string, more ...fixture.Edit) Fault {
	return Fault{Name: name, Edits: append(more, afterInstructions(records))}
}

func afterInstructions(records string) fixture.Edit {
	return replace(rootTD, "def MyISAInstrInfo", records+"\n\ndef MyISAInstrInfo")
}

func (f Fault) failingAt(stage rules.Stage) Fault {
	f.Stage = stage
	return f
}

func (f Fault) builtAs(variant Variant) Fault {
	f.Variant = variant
	return f
}

func (f Fault) foundIn(file string) Fault {
	f.Want[0].File = file
	return f
}

func (f Fault) after(base ...fixture.Edit) Fault {
	f.Base = slices.Concat(f.Base, base)
	return f
}

var _ = register("tablegen", frontEndFaults)

var frontEndFaults = []Fault{
	inTD("semicolon-missing", "td-syntax-error", formatsTD, "let Size = 4;", "let Size = 4", "let Size = 4"),
	inTD("endif-missing", "td-syntax-error", conventionsTD, "def CSR", "#ifndef NO_CSR\ndef CSR", "#ifndef"),
	inTD("byte-order-mark", "td-byte-order-mark", registersTD, "// Sixteen", "\ufeff// Sixteen", "Sixteen"),
	inTD("include-misspelt", "td-bad-include", rootTD, "MyISARegisterInfo.td", "MyISARegistersInfo.td", "MyISARegistersInfo.td"),
	inTD("class-misspelt", "td-undefined-name", instructionsTD, "def SUB : AluRR", "def SUB : AluRr", "def SUB"),
	inTD("register-misspelt", "td-undefined-name", conventionsTD, "R10, R11)", "R10, R12)", "def CSR"),
	inTD("formats-not-included", "td-undefined-name", rootTD, "include \"MyISAInstrFormats.td\"\n", "", "FormatR").foundIn(instructionsTD),
	inTD("flag-misspelt", "td-unknown-field", instructionsTD, "isReturn", "isRet", "isRet"),
	inTD("register-without-name", "td-template-arguments", registersTD, "Register<name> {", "Register {", "class MyISAReg"),
	inTD("argument-too-many", "td-template-arguments", instructionsTD, `"sub", sub>`, `"sub", sub, 1>`, "def SUB"),
	inTD("def-twice", "td-duplicate-definition", instructionsTD, "def LDH :", "def LDW :", "0x31"),
	inTD("range-too-narrow", "td-bad-value", formatsTD, "Inst{11-8} = rc", "Inst{11-9} = rc", "= rc"),
	inTD("register-number-too-wide", "td-bad-value", registersTD, "MyISAReg<15,", "MyISAReg<16,", "def SP"),
	inTD("assertion", "td-failed-assert", registersTD, `MyISAReg<7, "r7">, DwarfRegNum<[7]>;`,
		`MyISAReg<7, "r7">, DwarfRegNum<[7]> { assert !eq(AsmName, "t2"), "renamed"; }`, "def R7"),
	inTD("operator-of-a-later-llvm", "td-operator-too-new", conventionsTD, "<[R1, R2]>", "<!sort(r, [R1, R2], r.AsmName)>", "!sort"),
}

var _ = register("tablegen", []Fault{
	inTD("no-target", "missing-target-def", rootTD, "def MyISA : Target {\n  let InstructionSet = MyISAInstrInfo;\n}", "", "The root"),
	inTD("two-targets", "missing-target-def", rootTD, "def MyISA :",
		"def MyISA64 : Target { let InstructionSet = MyISAInstrInfo; }\ndef MyISA :", "def MyISA :"),
	inTD("no-instruction-set", "missing-target-def", rootTD, "let InstructionSet = MyISAInstrInfo;", "", "def MyISA :"),
	inTD("pseudos-without-namespace", "missing-instruction-namespace", formatsTD, "Instruction {\n  let Namespace = \"MyISA\";",
		"Instruction {", "class Pseudo"),
	inTD("formats-without-namespace", "missing-instruction-namespace", formatsTD, "Inst;\n\n  let Namespace = \"MyISA\";", "Inst;",
		"class MyISAInst").failingAt(rules.Compile),
	inTD("pointers-not-remapped", "pointer-operands-not-remapped", rootTD, "defm : RemapAllTargetPseudoPointerOperands<GPR>;", "",
		"def MyISA :"),
	inTD("operand-of-ptr-rc", "pointer-operands-not-remapped", instructionsTD, "def LUI",
		"def TOUCH : Pseudo<(outs), (ins ptr_rc:$p), []>;\ndef LUI", "def TOUCH"),
	inTD("type-as-operand", "malformed-operand-list", instructionsTD, "(ins i32imm:$imm)", "(ins i32:$imm)", "def LI"),
	inTD("ins-for-outs", "malformed-operand-list", instructionsTD, "0x26, (outs", "0x26, (ins", "def SEL"),
	inTD("operand-name-twice", "malformed-operand-list", instructionsTD, "(ins GPR:$rs, GPR:$rt),\n              name",
		"(ins GPR:$rd, GPR:$rt),\n              name", "(ins GPR:$rd"),
	inTD("asm-names-no-operand", "unknown-operand", instructionsTD, `"\t$rd, $rs, $rt"`, `"\t$rd, $rs, $rb"`, "$rb"),
	inTD("constraint-names-no-operand", "unknown-operand", instructionsTD, "let hasSideEffects = 0;", `let Constraints = "$rd = $src";`,
		"Constraints"),
	inTD("field-left-open", "field-without-operand", instructionsTD, "[(MyISARet)]> {\n  let target = 0;", "[(MyISARet)]> {", "def RET"),
	inTD("field-renamed", "field-without-operand", formatsTD, "bits<4> rc;\n\n  let Inst{11-8} = rc;",
		"bits<4> cc;\n\n  let Inst{11-8} = cc;", "def SEL").foundIn(instructionsTD).
		after(withoutDisassembler...),
	inTD("sequence-too-long", "sequence-past-last-register", registersTD, "1, 11)", "1, 12)", "sequence"),
})

// sizedEmitter writes as many bytes as Size says, as the emitters of mixed-length machines do.
var sizedEmitter = edits(
	replace("MCTargetDesc/MyISAMCCodeEmitter.cpp", "#include \"llvm/MC/MCInst.h\"\n",
		"#include \"llvm/MC/MCInst.h\"\n#include \"llvm/MC/MCInstrInfo.h\"\n"),
	replace("MCTargetDesc/MyISAMCCodeEmitter.cpp", "using namespace llvm;\n", "using namespace llvm;\n\nstatic const MCInstrInfo *Info;\n"),
	replace("MCTargetDesc/MyISAMCCodeEmitter.cpp", "  return new", "  Info = &MII;\n  return new"),
	replace("MCTargetDesc/MyISAMCCodeEmitter.cpp", "support::endian::write<uint32_t>(CB, Word, llvm::endianness::little);",
		"for (unsigned I = 0; I < Info->get(MI.getOpcode()).getSize(); ++I)\n    CB.push_back(Word >> 8 * I);"),
)

var verified = Variant{Flags: []string{"-verify-machineinstrs"}}

var _ = register("tablegen", []Fault{
	inTD("opcode-too-wide", "value-too-wide", instructionsTD, "AluRR<0x08,", "AluRR<0x108,", "def SUB").
		after(withoutDisassembler...),
	inTD("field-not-placed", "operand-not-encoded", formatsTD, "  let Inst{15-12} = rt;\n", "", "bits<4> rt").
		after(withoutDisassembler...),
	inTD("field-forgotten", "operand-not-encoded", formatsTD, "  bits<4> rc;\n\n  let Inst{11-8} = rc;\n", "",
		"def SEL").foundIn(instructionsTD).
		after(withoutDisassembler...),
	inTD("field-has-a-value", "operand-not-encoded", formatsTD, "bits<4> rc;", "bits<4> rc = 0;", "rc = 0"),
	inTD("field-keyword", "operand-not-encoded", formatsTD, "bits<4> rc;", "field bits<4> rc;", "field bits<4>"),
	inTD("operand-printed-twice", "operand-not-printed", instructionsTD, `"\t$rd, $rs, $rt"`, `"\t$rd, $rs, $rs"`, "$rs, $rs"),
	inTD("field-off-by-one", "overlapping-fields", formatsTD, "Inst{15-12} = rt", "Inst{16-13} = rt", "= rt"),
	inTD("field-buried", "overlapping-fields", formatsTD, "Inst{15-12} = rt", "Inst{19-16} = rt", "= rt").
		after(withoutDisassembler...),
	inTD("field-cuts-opcode", "overlapping-fields", formatsTD, "Inst{23-0} = target", "Inst{24-1} = target", "{24-1}"),
	inTD("opcode-twice", "duplicate-encoding", instructionsTD, "AluRR<0x22,", "AluRR<0x20,", "def SLT ").
		after(withoutDisassembler...),
	inTD("opcode-never-placed", "duplicate-encoding", formatsTD, "let Inst{31-24} = opcode;", "", "class MyISAInst").
		after(withoutDisassembler...),
	inTD("size-too-small", "wrong-instruction-size", instructionsTD, `"mul", mul>;`, `"mul", mul> { let Size = 2; }`, "Size").
		after(sizedEmitter...).after(withoutDisassembler...).builtAs(Variant{IR: multiplying.IR}),
	inTD("encoding-never-set", "duplicate-register-encoding", registersTD, "let HWEncoding{3-0} = num;", "", "class MyISAReg"),
	inTD("encoding-twice", "duplicate-register-encoding", registersTD, "MyISAReg<2,", "MyISAReg<1,", "def R2"),
	inTD("asm-name-twice", "duplicate-register-name", registersTD, `"r2"`, `"r1"`, "def R2").after(withoutAsmParser...),
	inTD("dwarf-number-twice", "duplicate-dwarf-number", registersTD, "DwarfRegNum<[14]>", "DwarfRegNum<[13]>", "def LR"),
	inTD("index-missing", "bad-subregister-index", registersTD, "def R7 :", "def W : MyISAReg<7, \"w\">;\nlet SubRegs = [W] in\ndef R7 :",
		"def R7").failingAt(rules.TableGen),
	{
		Name: "index-past-its-register",
		Edits: edits(replace(registersTD, "def R7 :", "let Namespace = \"MyISA\" in def low : SubRegIndex<16, 32>;\ndef W : "+
			"MyISAReg<7, \"w\">;\nlet SubRegs = [W], SubRegIndices = [low] in\ndef R7 :")),
		Want:   want("bad-subregister-index", registersTD, "def low"),
		InTree: "DwarfExpression::addMachineReg",
	},
	inTD("return-is-no-terminator", "unmarked-return", instructionsTD, "let isReturn = 1;\n  let isTerminator = 1;", "let isReturn = 1;",
		"def RET"),
	inTD("return-is-no-return", "unmarked-return", instructionsTD, "  let isReturn = 1;\n", "", "def RET"),
	inTD("return-has-no-flags", "unmarked-return", instructionsTD, "  let isReturn = 1;\n  let isTerminator = 1;\n  let isBarrier = 1;\n",
		"", "def RET"),
	inTD("branch-is-no-terminator", "unmarked-branch", instructionsTD, "let isBranch = 1;\n  let isTerminator = 1;\n}",
		"let isBranch = 1;\n}", "def BNZ"),
	inTD("call-is-no-call", "unmarked-call", instructionsTD, "let isCall = 1, Defs", "let Defs", "let Defs = [LR]").
		builtAs(Variant{FileType: "asm", Flags: []string{"-stop-after=finalize-isel"}}),
	inTD("jump-is-no-barrier", "missing-barrier", instructionsTD, "  let isBarrier = 1;\n}\n\ndef JMPR", "}\n\ndef JMPR", "def JMP ").
		builtAs(verified),
	inTD("branch-is-a-barrier", "conditional-barrier", instructionsTD, "let isTerminator = 1;\n}",
		"let isTerminator = 1;\n  let isBarrier = 1; // wrong\n}", "wrong").
		builtAs(verified),
	inTD("call-keeps-link", "link-register-not-clobbered", instructionsTD, "Defs = [LR], ", "", "let isCall"),
	inTD("no-stack-slot", "no-stack-fallback", conventionsTD, ",\n  CCAssignToStack<4, 4>", "", "def CC_MyISA"),
	inTD("result-is-restored", "result-register-callee-saved", conventionsTD, "FP, R8", "FP, R1, R8", "def CSR").
		builtAs(Variant{IR: "define i32 @one() {\n  ret i32 1\n}\n"}),
})

var _ = register("tablegen", []Fault{
	harmlessInTD("tied-operand", `let Constraints = "$rd = $old" in
def INC : FormatU<0x50, (outs GPR:$rd), (ins GPR:$old, uimm16:$imm), "inc\t$old, $imm", []>;`),
	harmlessInTD("single-register-class", `def OnlySP : RegisterClass<"MyISA", [i32], 32, (add SP)>;
def ADDSP : FormatU<0x50, (outs GPR:$rd), (ins OnlySP:$sp, uimm16:$imm), "addsp\t$rd, $sp, $imm", []>;`, withoutDisassembler...),
	harmlessInTD("codegen-only-twin", `let isCodeGenOnly = 1 in
def PLUS : FormatR<0x01, (outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "plus\t$rd, $rs, $rt", []>;`),
	harmlessInTD("twin-of-another-machine", `def NoMul : Predicate<"!Subtarget->hasMul()">;
let Predicates = [NoMul] in
def STEP : FormatR<0x09, (outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "step\t$rd, $rs, $rt", []>;`, withoutDisassembler...),
	harmlessInTD("special-case-of-an-encoding", `let rs = 0 in
def NEG : FormatR<0x08, (outs GPR:$rd), (ins GPR:$rt), "neg\t$rd, $rt", []>;`),
	harmlessInTD("subclass-replaces-a-field", `def NOT : FormatR<0x50, (outs GPR:$rd), (ins GPR:$rs), "not\t$rd, $rs", []> {
  let Inst{15-12} = 0b1111;
}`),
	harmlessInTD("asm-variants-and-dollars", `def SYS : FormatJ<0x50, (ins i32imm:$target), "{sys|trap $other}\t$$${target}", []>;`),
	harmlessInTD("disabled-pattern", `def ROT : AluRR<0x50, "rot", null_frag>;
def : Pat<(null_frag i32:$a), (ROT GPR:$b)>;`),
	harmlessInTD("assembler-only-branch", `let isBranch = 1, isAsmParserOnly = 1 in
def BZ : FormatB<0x50, (ins GPR:$rs, brtarget:$target), "bz\t$rs, $target", []>;`),
	harmlessInTD("list-for-interrupts", `def CSR_Interrupt : CalleeSavedRegs<(add CSR, (sequence "R%u", 1, 7))>;`),
	harmlessInTD("convention-of-registers-only", `def CC_Fixed : CallingConv<[CCIfType<[i32], CCAssignToReg<[R8, R9]>>]>;`),
	harmlessInTD("alias-shares-numbers", `let Aliases = [R0] in
def ZERO : MyISAReg<0, "zero">, DwarfRegNum<[0]>;`, replace(registersTD, "// Always", "// Also ZERO. Always")),
	{Name: "size-overestimated", Edits: edits(replace(instructionsTD, "let Size = 8;", "let Size = 12;"))},
})
