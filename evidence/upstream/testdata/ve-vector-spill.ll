; A vector lives across a call.
; RUN: llc -mtriple=ve -mattr=+vpu
; RULE: wrong-copy-or-spill
; SUBJECT: VE storeRegToStackSlot aborts
; SAYS: Can't store this register to stack slot

declare void @g()

define fastcc <256 x double> @f(<256 x double> %v) {
  call void @g()
  ret <256 x double> %v
}
