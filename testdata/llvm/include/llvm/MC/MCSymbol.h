#ifndef LLVM_MC_MCSYMBOL_H
#define LLVM_MC_MCSYMBOL_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class MCSymbol {};

} // namespace llvm

#endif
