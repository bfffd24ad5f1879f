; Code follows a trap in its block.
; RUN: llc -mtriple=sparc -verify-machineinstrs
; RULE: trap-is-terminator
; SUBJECT: Sparc TA5
; SAYS: Non-terminator instruction after the first terminator

declare void @llvm.trap()

define i32 @f(i32 %a) {
  call void @llvm.trap()
  %b = add i32 %a, 1
  ret i32 %b
}
