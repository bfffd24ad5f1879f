#ifndef LLVM_MC_MCVALUE_H
#define LLVM_MC_MCVALUE_H

#include "llvm/MC/MCExpr.h"

namespace llvm {

class MCValue {
public:
  uint32_t getSpecifier() const;
};

} // namespace llvm

#endif
