; The load of r11 has the encoding of a load of r3.
; RUN: llc -mtriple=thumbv7-linux -show-mc-encoding
; RULE: register-outside-class
; SUBJECT: ARM R11 outside tGPR
; SAYS: ldr r11, [r0] @ encoding: [0x03,0x68]

declare void @llvm.eh.sjlj.longjmp(ptr)

define void @f(ptr %buffer) {
  call void @llvm.eh.sjlj.longjmp(ptr %buffer)
  unreachable
}
