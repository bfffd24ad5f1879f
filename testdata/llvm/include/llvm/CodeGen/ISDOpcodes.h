#ifndef LLVM_CODEGEN_ISDOPCODES_H
#define LLVM_CODEGEN_ISDOPCODES_H

#include "llvm/CodeGen/ValueTypes.h"

namespace llvm {

namespace ISD {

enum NodeType {
  DELETED_NODE, EntryToken, TokenFactor, AssertSext, AssertZext, BasicBlock, VALUETYPE, CONDCODE,
  Register, RegisterMask, Constant, ConstantFP, GlobalAddress, GlobalTLSAddress, FrameIndex,
  JumpTable, ConstantPool, ExternalSymbol, BlockAddress, FRAMEADDR, RETURNADDR, TargetConstant,
  TargetGlobalAddress, TargetFrameIndex, TargetJumpTable, TargetConstantPool, TargetExternalSymbol,
  TargetBlockAddress, INTRINSIC_WO_CHAIN, INTRINSIC_W_CHAIN, INTRINSIC_VOID, CopyToReg, CopyFromReg,
  UNDEF, ADD, SUB, MUL, SDIV, UDIV, SREM, UREM, SMUL_LOHI, UMUL_LOHI, SDIVREM, UDIVREM, ADDC, SUBC,
  ADDE, SUBE, MULHU, MULHS, SMIN, SMAX, UMIN, UMAX, AND, OR, XOR, ABS, SHL, SRA, SRL, ROTL, ROTR,
  BSWAP, CTTZ, CTLZ, CTPOP, BITREVERSE, SELECT, SELECT_CC, SETCC, SHL_PARTS, SRA_PARTS, SRL_PARTS,
  SIGN_EXTEND, ZERO_EXTEND, ANY_EXTEND, TRUNCATE, SIGN_EXTEND_INREG, BITCAST, LOAD, STORE,
  DYNAMIC_STACKALLOC, BR, BRIND, BR_JT, BRCOND, BR_CC, STACKSAVE, STACKRESTORE, CALLSEQ_START,
  CALLSEQ_END, VAARG, VACOPY, VAEND, VASTART, READCYCLECOUNTER, TRAP, ATOMIC_FENCE,
  BUILTIN_OP_END
};

enum LoadExtType { NON_EXTLOAD = 0, EXTLOAD, SEXTLOAD, ZEXTLOAD };

enum CondCode { SETUGT, SETUGE, SETULT, SETULE, SETEQ, SETGT, SETGE, SETLT, SETLE, SETNE };

} // namespace ISD

} // namespace llvm

#endif
