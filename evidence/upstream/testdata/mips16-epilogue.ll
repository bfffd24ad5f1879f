; Four results leave a large frame. The third is in $4 when the epilogue loads the size of the frame into it.
; RUN: llc -mtriple=mipsel -mattr=+mips16
; RULE: clobbered-register
; SUBJECT: Mips A0
; SAYS: li $4, 3 … lw $4, 

define {i32, i32, i32, i32} @f() {
  %room = alloca [100000 x i8]
  store volatile i8 1, ptr %room
  ret {i32, i32, i32, i32} {i32 1, i32 2, i32 3, i32 4}
}
