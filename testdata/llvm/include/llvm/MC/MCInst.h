#ifndef LLVM_MC_MCINST_H
#define LLVM_MC_MCINST_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCRegister.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class MCExpr;

class MCOperand {
public:
  static MCOperand createReg(MCRegister Reg) { return {}; }
  static MCOperand createImm(int64_t Val) { return {}; }
  static MCOperand createExpr(const MCExpr *Val) { return {}; }
  bool isReg() const { return {}; }
  bool isImm() const { return {}; }
  bool isExpr() const { return {}; }
  MCRegister getReg() const { return {}; }
  int64_t getImm() const { return {}; }
  const MCExpr *getExpr() const { return {}; }
};

class MCInst {
public:
  unsigned getOpcode() const { return {}; }
  unsigned getNumOperands() const { return {}; }
  const MCOperand &getOperand(unsigned I) const { return {}; }
  void setLoc(SMLoc Loc) {}
  void setOpcode(unsigned Op) {}
  void addOperand(const MCOperand Op) {}
};

} // namespace llvm

#endif
