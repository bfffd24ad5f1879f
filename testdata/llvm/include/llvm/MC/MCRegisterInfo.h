#ifndef LLVM_MC_MCREGISTERINFO_H
#define LLVM_MC_MCREGISTERINFO_H

#include "llvm/MC/MCRegister.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

class LLVM_ABI MCRegisterInfo {
public:
  virtual ~MCRegisterInfo() = default;
  unsigned getNumRegs() const { return 0; }
  uint16_t getEncodingValue(MCRegister Reg) const { return 0; }
  virtual int64_t getDwarfRegNum(MCRegister Reg, bool isEH) const;
};

} // namespace llvm

#endif
