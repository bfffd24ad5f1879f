; A byte is stored more than 512 bytes into the frame.
; RUN: llc -mtriple=lanai -verify-machineinstrs
; RULE: wrong-instruction-operands
; SUBJECT: Lanai ADD_I_LO with an immediate for the register $Rs1
; SAYS: Expected a register operand

define void @f() {
  %room = alloca [2000 x i8]
  %byte = alloca i8
  store volatile i8 1, ptr %room
  store volatile i8 2, ptr %byte
  ret void
}
