#ifndef LLVM_MC_MCFIXUP_H
#define LLVM_MC_MCFIXUP_H

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class MCExpr;

using MCFixupKind = uint16_t;
enum {
  FirstLiteralRelocationKind = 2000,
  FK_NONE = 4000,
  FK_Data_1,
  FK_Data_2,
  FK_Data_4,
  FK_Data_8,
  FirstTargetFixupKind,
};

class MCFixup {
public:
  static MCFixup create(uint32_t Offset, const MCExpr *Value, MCFixupKind Kind, bool PCRel = false) { return {}; }
  MCFixupKind getKind() const { return FK_NONE; }
  uint32_t getOffset() const { return 0; }
  bool isPCRel() const { return false; }
  LLVM_ABI SMLoc getLoc() const;
  uint32_t getOffset() const;
};

} // namespace llvm

#endif
