#ifndef LLVM_SUPPORT_ALLOCATOR_H
#define LLVM_SUPPORT_ALLOCATOR_H

#include "llvm/Support/Alignment.h"

namespace llvm {

class BumpPtrAllocatorImpl {};
using BumpPtrAllocator = BumpPtrAllocatorImpl;

} // namespace llvm

#endif
