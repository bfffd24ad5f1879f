#ifndef LLVM_MC_MCCODEEMITTER_H
#define LLVM_MC_MCCODEEMITTER_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {

class MCFixup;
class MCInst;
class MCSubtargetInfo;

class LLVM_ABI MCCodeEmitter {
protected:
  MCCodeEmitter();

public:
  virtual ~MCCodeEmitter();
  virtual void reset() {}
  virtual void encodeInstruction(const MCInst &Inst, SmallVectorImpl<char> &CB,
                                 SmallVectorImpl<MCFixup> &Fixups, const MCSubtargetInfo &STI) const = 0;
};

} // namespace llvm

#endif
