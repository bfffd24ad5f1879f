#ifndef LLVM_SUPPORT_TYPESIZE_H
#define LLVM_SUPPORT_TYPESIZE_H

#include "llvm/Support/MathExtras.h"

namespace llvm {

class StackOffset {
public:
  static StackOffset getFixed(int64_t Fixed) { return {}; }
  int64_t getFixed() const { return 0; }
};

} // namespace llvm

#endif
