; The epilogue of a large frame with a dynamic allocation.
; RUN: llc -mtriple=powerpc-linux -tailcallopt -verify-machineinstrs
; RULE: wrong-instruction-operands
; SUBJECT: PowerPC ADD8 with its result $RT marked as a use
; SAYS: Explicit definition marked as use

declare void @g(ptr, ptr)
declare fastcc void @h()

define fastcc void @f(i32 %n) {
  %room = alloca [100000 x i8]
  %more = alloca i8, i32 %n
  call void @g(ptr %room, ptr %more)
  call fastcc void @h()
  ret void
}
