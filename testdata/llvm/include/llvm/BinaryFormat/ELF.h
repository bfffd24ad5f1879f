#ifndef LLVM_BINARYFORMAT_ELF_H
#define LLVM_BINARYFORMAT_ELF_H

#include "llvm/Support/Compiler.h"

namespace llvm {

namespace ELF {
enum { EM_NONE = 0 };
enum { ELFOSABI_NONE = 0 };
} // namespace ELF

} // namespace llvm

#endif
