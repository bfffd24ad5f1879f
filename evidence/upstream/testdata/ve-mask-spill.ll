; A mask lives across a call.
; RUN: llc -mtriple=ve -mattr=+vpu -verify-machineinstrs
; RULE: wrong-instruction-operands
; SUBJECT: VE SVMmr with an immediate for the register $sy
; SAYS: Expected a register operand

declare void @g()

define fastcc <256 x i1> @f(<256 x i1> %m) {
  call void @g()
  ret <256 x i1> %m
}
