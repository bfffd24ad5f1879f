#ifndef LLVM_MC_MCSUBTARGETINFO_H
#define LLVM_MC_MCSUBTARGETINFO_H

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class LLVM_ABI MCSubtargetInfo {
  Triple TargetTriple;

public:
  virtual ~MCSubtargetInfo() = default;
  const Triple &getTargetTriple() const { return TargetTriple; }
  const FeatureBitset &getFeatureBits() const { return {}; }
  bool hasFeature(unsigned Feature) const { return false; }
};

} // namespace llvm

#endif
