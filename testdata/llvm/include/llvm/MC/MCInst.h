#ifndef LLVM_MC_MCINST_H
#define LLVM_MC_MCINST_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCRegister.h"

namespace llvm {

class MCExpr;

class MCOperand {
public:
  static MCOperand createReg(MCRegister Reg) { return {}; }
  static MCOperand createImm(int64_t Val) { return {}; }
  static MCOperand createExpr(const MCExpr *Val) { return {}; }
};

class MCInst {};

} // namespace llvm

#endif
