#ifndef LLVM_MC_MCEXPR_H
#define LLVM_MC_MCEXPR_H

#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class MCContext;

class MCExpr {
  void print(raw_ostream &OS, const MCAsmInfo *MAI) const;

public:
  using Spec = uint16_t;
};

class MCConstantExpr : public MCExpr {
public:
  LLVM_ABI static const MCConstantExpr *create(int64_t Value, MCContext &Ctx);
  int64_t getValue() const { return 0; }
};

class MCSymbolRefExpr : public MCExpr {
public:
  static const MCSymbolRefExpr *create(const MCSymbol *Symbol, MCContext &Ctx) { return nullptr; }
};

class MCBinaryExpr : public MCExpr {
public:
  static const MCBinaryExpr *createAdd(const MCExpr *LHS, const MCExpr *RHS, MCContext &Ctx) { return nullptr; }
};

class LLVM_ABI MCSpecifierExpr : public MCExpr {
public:
  static const MCSpecifierExpr *create(const MCExpr *Expr, Spec S, MCContext &Ctx, SMLoc Loc = SMLoc());
  Spec getSpecifier() const { return 0; }
  const MCExpr *getSubExpr() const { return nullptr; }
};

} // namespace llvm

#endif
