; The offset of ldr.d is a constant.
; RUN: llc -mtriple=mips -mcpu=mips32r5 -mattr=+msa,+fp64 -stop-before=finalize-isel -verify-machineinstrs
; RULE: wrong-instruction-operands
; SUBJECT: Mips LDR_D with an immediate for the register $imm
; SAYS: Expected a register operand

define <2 x i64> @f(ptr %p) {
  %v = call <2 x i64> @llvm.mips.ldr.d(ptr %p, i32 16)
  ret <2 x i64> %v
}
