#ifndef LLVM_MC_MCVALUE_H
#define LLVM_MC_MCVALUE_H

#include "llvm/MC/MCExpr.h"

namespace llvm {

class MCValue {};

} // namespace llvm

#endif
