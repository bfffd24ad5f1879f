#ifndef LLVM_MC_MCPARSER_MCASMPARSER_H
#define LLVM_MC_MCPARSER_MCASMPARSER_H

#include "llvm/ADT/Twine.h"
#include "llvm/MC/MCAsmMacro.h"
#include "llvm/MC/MCContext.h"

namespace llvm {

class MCExpr;

class LLVM_ABI MCAsmParser {
public:
  virtual ~MCAsmParser();
  bool parseExpression(const MCExpr *&Res);
  virtual bool parseExpression(const MCExpr *&Res, SMLoc &EndLoc) = 0;
};

} // namespace llvm

#endif
