#ifndef LLVM_BINARYFORMAT_ELF_H
#define LLVM_BINARYFORMAT_ELF_H

#include "llvm/Support/Compiler.h"

namespace llvm {

namespace ELF {
enum {
  EM_NONE = 0,
  EM_LARGE = 1,
  EM_SMALL = 2,
  EM_SPARE = 3,
};

enum { ELFOSABI_NONE = 0 };

enum { ELFCLASS32 = 1, ELFCLASS64 = 2 };

#define ELF_RELOC(name, value) name = value,

// ELF Relocation types for Small
enum {
#include "ELFRelocs/Small.def"
};

#undef ELF_RELOC
} // namespace ELF

} // namespace llvm

#endif
