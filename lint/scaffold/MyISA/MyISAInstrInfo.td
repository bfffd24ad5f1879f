// The instructions, and the patterns that select them.

//===--- Nodes ------------------------------------------------------------===//
// MyISAISelLowering.cpp creates these; TableGen writes the MyISAISD enum.

def SDT_MyISACall : SDTypeProfile<0, -1, [SDTCisVT<0, i32>]>;

def MyISACall : SDNode<"MyISAISD::CALL", SDT_MyISACall,
                       [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def MyISARet : SDNode<"MyISAISD::RET_GLUE", SDTNone,
                      [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;

// The upper half of a symbol's address, and that value with the lower half set.
def MyISAHi : SDNode<"MyISAISD::HI", SDTIntUnaryOp>;
def MyISALo : SDNode<"MyISAISD::LO", SDTIntBinOp>;

def SDT_CallSeqStart : SDCallSeqStart<[SDTCisVT<0, i32>, SDTCisVT<1, i32>]>;
def SDT_CallSeqEnd : SDCallSeqEnd<[SDTCisVT<0, i32>, SDTCisVT<1, i32>]>;

def callseq_start : SDNode<"ISD::CALLSEQ_START", SDT_CallSeqStart,
                           [SDNPHasChain, SDNPOutGlue]>;
def callseq_end : SDNode<"ISD::CALLSEQ_END", SDT_CallSeqEnd,
                         [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue]>;

//===--- Operands ---------------------------------------------------------===//

// What the assembler accepts. For the name X it calls isX() of MyISAOperand.
class AsmImmediate<string name, string expected> : AsmOperandClass {
  let Name = name;
  let RenderMethod = "addImmOperands";
  let DiagnosticString = "expected " # expected;
}

def SImm16Asm : AsmImmediate<"SImm16", "a number from -32768 to 32767">;
def UImm16Asm : AsmImmediate<"UImm16", "%hi, %lo or a number from 0 to 65535">;

// A target is a label, or a distance in bytes from the instruction itself.
let ParserMethod = "parseTarget" in {
  def BranchAsm : AsmImmediate<"BranchTarget", "a label or a distance in reach">;
  def JumpAsm : AsmImmediate<"JumpTarget", "a label or a distance in reach">;
}

def AddressAsm : AsmOperandClass {
  let Name = "Mem";
  let DiagnosticString = "expected [register + offset], with a 16-bit offset";
}

// With no DecoderMethod, the disassembler reads a field as an unsigned number.
let ParserMatchClass = SImm16Asm, DecoderMethod = "decodeSImm16" in
def simm16 : Operand<i32>, ImmLeaf<i32, [{ return isInt<16>(Imm); }]>;
let ParserMatchClass = UImm16Asm in
def uimm16 : Operand<i32>, ImmLeaf<i32, [{ return isUInt<16>(Imm); }]>;

def brtarget : Operand<OtherVT> {
  let EncoderMethod = "getBranchTargetOpValue";
  let DecoderMethod = "decodeBranchTarget";
  let ParserMatchClass = BranchAsm;
}

def jmptarget : Operand<OtherVT> {
  let EncoderMethod = "getJumpTargetOpValue";
  let DecoderMethod = "decodeJumpTarget";
  let ParserMatchClass = JumpAsm;
}

def calltarget : Operand<i32> {
  let EncoderMethod = "getJumpTargetOpValue";
  let DecoderMethod = "decodeJumpTarget";
  let ParserMatchClass = JumpAsm;
}

// A base register and an offset, printed as [sp + 4].
def memri : Operand<i32> {
  let MIOperandInfo = (ops GPR, simm16);
  let PrintMethod = "printMemOperand";
  let ParserMatchClass = AddressAsm;
}

// Splits an address into those two: see MyISAISelDAGToDAG.cpp.
def addr : ComplexPattern<i32, 2, "selectAddr", [frameindex]>;

//===--- Arithmetic -------------------------------------------------------===//

class AluRR<bits<8> opcode, string name, SDPatternOperator op>
    : FormatR<opcode, (outs GPR:$rd), (ins GPR:$rs, GPR:$rt),
              name # "\t$rd, $rs, $rt",
              [(set i32:$rd, (op i32:$rs, i32:$rt))]>;

class AluRI<bits<8> opcode, string name, SDPatternOperator op, Operand type>
    : FormatI<opcode, (outs GPR:$rd), (ins GPR:$rs, type:$imm),
              name # "\t$rd, $rs, $imm",
              [(set i32:$rd, (op i32:$rs, type:$imm))]>;

// Defines the register form, such as ADD, and the immediate form, ADDI.
multiclass Alu<bits<8> opcode, string name, SDPatternOperator op,
               Operand type> {
  def NAME : AluRR<opcode, name, op>;
  def I : AluRI<!add(opcode, 0x10), name # "i", op, type>;
}

defm ADD : Alu<0x01, "add", add, simm16>;
defm AND : Alu<0x02, "and", and, uimm16>;
defm OR : Alu<0x03, "or", or, uimm16>;
defm XOR : Alu<0x04, "xor", xor, uimm16>;
defm SHL : Alu<0x05, "shl", shl, uimm16>;
defm SHR : Alu<0x06, "shr", srl, uimm16>;
defm SRA : Alu<0x07, "sra", sra, uimm16>;

def SUB : AluRR<0x08, "sub", sub>;

let Predicates = [HasMul] in
def MUL : AluRR<0x09, "mul", mul>;

//===--- Constants and addresses ------------------------------------------===//

def LUI : FormatU<0x18, (outs GPR:$rd), (ins uimm16:$imm), "lui\t$rd, $imm", []> {
  let hasSideEffects = 0;
}

// Any constant. MyISAExpandPseudo.cpp turns it into LUI and ORI.
def LI : Pseudo<(outs GPR:$rd), (ins i32imm:$imm), [(set i32:$rd, imm:$imm)]> {
  let Size = 8;
  let isReMaterializable = 1;
}

def : Pat<(i32 simm16:$imm), (ADDI R0, simm16:$imm)>;

foreach symbol = [tglobaladdr, tblockaddress, tconstpool, tjumptable] in {
  def : Pat<(i32 (MyISAHi symbol:$sym)), (LUI symbol:$sym)>;
  def : Pat<(MyISALo i32:$hi, symbol:$sym), (ORI GPR:$hi, symbol:$sym)>;
}

//===--- Comparisons ------------------------------------------------------===//

// These give 1 or 0.
def SEQ : AluRR<0x20, "seq", seteq>;
def SNE : AluRR<0x21, "sne", setne>;
def SLT : AluRR<0x22, "slt", setlt>;
def SLE : AluRR<0x23, "sle", setle>;
def SLTU : AluRR<0x24, "sltu", setult>;
def SLEU : AluRR<0x25, "sleu", setule>;

class SwappedCompare<SDPatternOperator op, Instruction inst>
    : Pat<(i32 (op i32:$a, i32:$b)), (inst GPR:$b, GPR:$a)>;

def : SwappedCompare<setgt, SLT>;
def : SwappedCompare<setge, SLE>;
def : SwappedCompare<setugt, SLTU>;
def : SwappedCompare<setuge, SLEU>;

def SEL : FormatS<0x26, (outs GPR:$rd), (ins GPR:$rc, GPR:$rs, GPR:$rt),
                  "sel\t$rd, $rc, $rs, $rt",
                  [(set i32:$rd, (select i32:$rc, i32:$rs, i32:$rt))]>;

//===--- Loads and stores -------------------------------------------------===//

class Load<bits<8> opcode, string name, SDPatternOperator op>
    : FormatI<opcode, (outs GPR:$rd), (ins (memri $rs, $imm):$addr),
              name # "\t$rd, $addr", [(set i32:$rd, (op addr:$addr))]>;

class Store<bits<8> opcode, string name, SDPatternOperator op>
    : FormatI<opcode, (outs), (ins GPR:$rd, (memri $rs, $imm):$addr),
              name # "\t$rd, $addr", [(op i32:$rd, addr:$addr)]>;

def LDW : Load<0x30, "ldw", load>;
def LDH : Load<0x31, "ldh", sextloadi16>;
def LDHU : Load<0x32, "ldhu", zextloadi16>;
def LDB : Load<0x33, "ldb", sextloadi8>;
def LDBU : Load<0x34, "ldbu", zextloadi8>;

def : Pat<(i32 (extloadi16 addr:$addr)), (LDHU addr:$addr)>;
def : Pat<(i32 (extloadi8 addr:$addr)), (LDBU addr:$addr)>;

def STW : Store<0x38, "stw", store>;
def STH : Store<0x39, "sth", truncstorei16>;
def STB : Store<0x3a, "stb", truncstorei8>;

//===--- Control flow -----------------------------------------------------===//
// LLVM believes these flags: a wrong one gives wrong code, and no message.
// isTerminator: it ends a block. isBarrier: control never falls through it.

def BNZ : FormatB<0x40, (ins GPR:$rs, brtarget:$target), "bnz\t$rs, $target",
                  [(brcond i32:$rs, bb:$target)]> {
  let isBranch = 1;
  let isTerminator = 1;
}

def JMP : FormatJ<0x41, (ins jmptarget:$target), "jmp\t$target",
                  [(br bb:$target)]> {
  let isBranch = 1;
  let isTerminator = 1;
  let isBarrier = 1;
}

def JMPR : FormatB<0x42, (ins GPR:$rs), "jmpr\t$rs", [(brind i32:$rs)]> {
  let target = 0;
  let isBranch = 1;
  let isIndirectBranch = 1;
  let isTerminator = 1;
  let isBarrier = 1;
}

let isCall = 1, Defs = [LR], Uses = [SP] in {
  def CALL : FormatJ<0x43, (ins calltarget:$target), "call\t$target",
                     [(MyISACall tglobaladdr:$target)]>;

  def CALLR : FormatB<0x44, (ins GPR:$rs), "callr\t$rs", [(MyISACall i32:$rs)]> {
    let target = 0;
  }
}

def : Pat<(MyISACall texternalsym:$target), (CALL texternalsym:$target)>;

// Jumps to LR.
def RET : FormatJ<0x45, (ins), "ret", [(MyISARet)]> {
  let target = 0;
  let isReturn = 1;
  let isTerminator = 1;
  let isBarrier = 1;
}

// The word of zeros with which the assembler pads code.
let target = 0 in
def NOP : FormatJ<0x00, (ins), "nop", []>;

// These bracket each call, until frame lowering removes them.
let Defs = [SP], Uses = [SP] in {
  def ADJCALLSTACKDOWN : Pseudo<(outs), (ins i32imm:$size, i32imm:$extra),
                                [(callseq_start timm:$size, timm:$extra)]>;
  def ADJCALLSTACKUP : Pseudo<(outs), (ins i32imm:$size, i32imm:$extra),
                              [(callseq_end timm:$size, timm:$extra)]>;
}
