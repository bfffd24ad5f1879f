#ifndef LLVM_MC_MCDWARF_H
#define LLVM_MC_MCDWARF_H

#include "llvm/MC/MCSymbol.h"

namespace llvm {

class MCCFIInstruction {
public:
  static MCCFIInstruction cfiDefCfa(MCSymbol *L, unsigned Register, int64_t Offset) { return {}; }
};

} // namespace llvm

#endif
