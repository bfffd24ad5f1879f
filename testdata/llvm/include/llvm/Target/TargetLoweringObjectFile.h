#ifndef LLVM_TARGET_TARGETLOWERINGOBJECTFILE_H
#define LLVM_TARGET_TARGETLOWERINGOBJECTFILE_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class LLVM_ABI TargetLoweringObjectFile {
public:
  virtual ~TargetLoweringObjectFile();
};

} // namespace llvm

#endif
