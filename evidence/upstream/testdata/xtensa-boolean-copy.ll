; The result of one comparison is needed after another has taken its register.
; RUN: llc -mtriple=xtensa -mattr=+fp,+bool -O0
; RULE: wrong-copy-or-spill
; SUBJECT: Xtensa copyPhysReg aborts
; SAYS: Impossible reg-to-reg copy

define void @f(ptr %p) {
  %b = call <1 x i1> asm "", "={b0}"()
  call void asm sideeffect "", "{b1}"(<1 x i1> %b)
  ret void
}
