#ifndef LLVM_ANALYSIS_TARGETTRANSFORMINFO_H
#define LLVM_ANALYSIS_TARGETTRANSFORMINFO_H

#include "llvm/Pass.h"

namespace llvm {

class TargetTransformInfo {};

} // namespace llvm

#endif
