#ifndef LLVM_SUPPORT_DEBUG_H
#define LLVM_SUPPORT_DEBUG_H

#include "llvm/Support/raw_ostream.h"

namespace llvm {

LLVM_ABI raw_ostream &dbgs();

#define LLVM_DEBUG(...) do { } while (false)

} // namespace llvm

#endif
