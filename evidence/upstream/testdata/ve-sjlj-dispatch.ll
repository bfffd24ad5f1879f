; The dispatch block of setjmp exceptions loads an entry of a relative jump table.
; RUN: llc -mtriple=ve -exception-model=sjlj -relocation-model=pic -verify-machineinstrs
; RULE: register-outside-class
; SUBJECT: VE a virtual register of I64 outside I32
; SAYS: Illegal virtual register for instruction

declare void @g()
declare i32 @__gxx_personality_sj0(...)

define void @f() personality ptr @__gxx_personality_sj0 {
  invoke void @g() to label %done unwind label %caught
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
done:
  ret void
}
