#ifndef LLVM_TARGETPARSER_SUBTARGETFEATURE_H
#define LLVM_TARGETPARSER_SUBTARGETFEATURE_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class FeatureBitset {};

} // namespace llvm

#endif
