#ifndef LLVM_ADT_STRINGREF_H
#define LLVM_ADT_STRINGREF_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class StringRef {};

} // namespace llvm

#endif
