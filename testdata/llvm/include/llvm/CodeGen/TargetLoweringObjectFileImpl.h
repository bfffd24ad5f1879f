#ifndef LLVM_CODEGEN_TARGETLOWERINGOBJECTFILEIMPL_H
#define LLVM_CODEGEN_TARGETLOWERINGOBJECTFILEIMPL_H

#include "llvm/Target/TargetLoweringObjectFile.h"

namespace llvm {

class TargetLoweringObjectFileELF : public TargetLoweringObjectFile {};

} // namespace llvm

#endif
