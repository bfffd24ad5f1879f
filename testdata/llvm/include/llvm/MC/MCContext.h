#ifndef LLVM_MC_MCCONTEXT_H
#define LLVM_MC_MCCONTEXT_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class MCRegisterInfo;

class MCContext {
public:
  const MCRegisterInfo *getRegisterInfo() const { return nullptr; }
  LLVM_ABI void reportError(SMLoc L, const Twine &Msg);
};

} // namespace llvm

#endif
