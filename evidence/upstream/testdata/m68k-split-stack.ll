; A dynamic allocation on a split stack.
; RUN: llc -mtriple=m68k
; RULE: pseudo-not-expanded
; SUBJECT: M68k inserter
; SAYS: Running pass 'Finalize ISel and expand pseudo-instructions'

declare void @g(ptr)

define void @f(i32 %n) "split-stack" {
  %room = alloca i8, i32 %n
  call void @g(ptr %room)
  ret void
}
