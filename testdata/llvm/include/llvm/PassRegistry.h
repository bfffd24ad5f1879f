#ifndef LLVM_PASSREGISTRY_H
#define LLVM_PASSREGISTRY_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class PassRegistry {
public:
  LLVM_ABI static PassRegistry *getPassRegistry();
};

} // namespace llvm

#endif
