; A pair of dense math registers is needed twice by an instruction that overwrites it.
; With no assertions, llc goes on past the abort and copies just one register.
; RUN: llc -mtriple=powerpc64le-linux -mcpu=future
; RULE: wrong-copy-or-spill
; SUBJECT: PowerPC copyPhysReg aborts
; SAYS: dmsha3hash 0, 1 dmmr 1, 0 dmsha3hash 1, 2

declare <2048 x i1> @llvm.ppc.mma.dmsha3hash(<2048 x i1>, i32)

define void @f(ptr %p, ptr %q) {
  %v = load <2048 x i1>, ptr %p
  %a = call <2048 x i1> @llvm.ppc.mma.dmsha3hash(<2048 x i1> %v, i32 1)
  %b = call <2048 x i1> @llvm.ppc.mma.dmsha3hash(<2048 x i1> %a, i32 2)
  %c = call <2048 x i1> @llvm.ppc.mma.dmsha3hash(<2048 x i1> %a, i32 3)
  store <2048 x i1> %b, ptr %p
  store <2048 x i1> %c, ptr %q
  ret void
}
