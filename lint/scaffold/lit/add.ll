; RUN: llc -mtriple=myisa -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: sum:
; CHECK:       add r1, r1, r2
; CHECK-NEXT:  ret
define i32 @sum(i32 %a, i32 %b) {
  %result = add i32 %a, %b
  ret i32 %result
}
