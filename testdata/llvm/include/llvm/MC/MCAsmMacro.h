#ifndef LLVM_MC_MCASMMACRO_H
#define LLVM_MC_MCASMMACRO_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class AsmToken {
public:
  enum TokenKind { Eof, Error, Identifier, Integer, EndOfStatement, Plus, Minus, LParen, RParen, LBrac, RBrac, Comma, Percent };
  bool is(TokenKind K) const { return false; }
  LLVM_ABI SMLoc getLoc() const;
  LLVM_ABI SMLoc getEndLoc() const;
  StringRef getString() const { return {}; }
};

} // namespace llvm

#endif
