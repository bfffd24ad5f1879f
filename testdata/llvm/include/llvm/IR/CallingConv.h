#ifndef LLVM_IR_CALLINGCONV_H
#define LLVM_IR_CALLINGCONV_H

namespace llvm {

namespace CallingConv {
using ID = unsigned;
enum { C = 0, Fast = 8, Cold = 9 };
} // namespace CallingConv

} // namespace llvm

#endif
