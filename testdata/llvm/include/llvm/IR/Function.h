#ifndef LLVM_IR_FUNCTION_H
#define LLVM_IR_FUNCTION_H

#include "llvm/IR/CallingConv.h"

namespace llvm {

class LLVMContext {};
class Type {};
class Value {};
class GlobalValue : public Value {};
class Function : public GlobalValue {};

} // namespace llvm

#endif
