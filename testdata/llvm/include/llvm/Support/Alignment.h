#ifndef LLVM_SUPPORT_ALIGNMENT_H
#define LLVM_SUPPORT_ALIGNMENT_H

#include "llvm/Support/MathExtras.h"

namespace llvm {

struct Align {};

} // namespace llvm

#endif
