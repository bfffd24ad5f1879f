#ifndef LLVM_MC_MCTARGETOPTIONS_H
#define LLVM_MC_MCTARGETOPTIONS_H

#include "llvm/Support/CodeGen.h"

namespace llvm {

class MCTargetOptions {};

} // namespace llvm

#endif
