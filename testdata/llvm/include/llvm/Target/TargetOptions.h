#ifndef LLVM_TARGET_TARGETOPTIONS_H
#define LLVM_TARGET_TARGETOPTIONS_H

#include "llvm/MC/MCTargetOptions.h"

namespace llvm {

class MachineFunction;

class TargetOptions {
public:
  unsigned EmulatedTLS : 1;
  MCTargetOptions MCOptions;
  LLVM_ABI bool DisableFramePointerElim(const MachineFunction &MF) const;
};

} // namespace llvm

#endif
