#include "llvm/MC/MCExpr.h"

using namespace llvm;

const MCSpecifierExpr *MCSpecifierExpr::create(const MCExpr *Expr, Spec S,
                                               MCContext &Ctx, SMLoc Loc) {
  return nullptr;
}
