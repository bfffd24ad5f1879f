#ifndef LLVM_MC_MCSTREAMER_H
#define LLVM_MC_MCSTREAMER_H

#include "llvm/MC/MCDwarf.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class MCInst;
class MCStreamer;
class MCSubtargetInfo;

class LLVM_ABI MCTargetStreamer {
public:
  MCTargetStreamer(MCStreamer &S);
  virtual ~MCTargetStreamer();
  virtual void finish();
};

class LLVM_ABI MCStreamer {
public:
  MCTargetStreamer *getTargetStreamer() { return nullptr; }
  virtual void emitInstruction(const MCInst &Inst, const MCSubtargetInfo &STI);
  virtual void emitRawComment(const Twine &T, bool TabPrefix = true);
};

} // namespace llvm

#endif
