#ifndef LLVM_IR_INLINEASM_H
#define LLVM_IR_INLINEASM_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class InlineAsm {
public:
  enum class ConstraintCode : uint32_t { Unknown = 0, m, o };
};

} // namespace llvm

#endif
