#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

TargetLowering::TargetLowering(const TargetMachine &TM,
                               const TargetSubtargetInfo &STI)
    : TargetLoweringBase(TM, STI) {}
