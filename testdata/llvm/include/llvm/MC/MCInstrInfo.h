#ifndef LLVM_MC_MCINSTRINFO_H
#define LLVM_MC_MCINSTRINFO_H

#include "llvm/MC/MCRegister.h"

namespace llvm {

class MCInstrDesc {
public:
  unsigned getSize() const { return 0; }
};

class MCInstrInfo {
public:
  const MCInstrDesc &get(unsigned Opcode) const { return Descs[Opcode]; }

private:
  const MCInstrDesc *Descs;
};

} // namespace llvm

#endif
