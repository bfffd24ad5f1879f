#ifndef LLVM_CODEGEN_PASSES_H
#define LLVM_CODEGEN_PASSES_H

#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

class FunctionPass;

LLVM_ABI extern char &BranchRelaxationPassID;
LLVM_ABI FunctionPass *createAtomicExpandLegacyPass();

} // namespace llvm

#endif
