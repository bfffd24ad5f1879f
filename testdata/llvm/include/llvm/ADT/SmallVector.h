#ifndef LLVM_ADT_SMALLVECTOR_H
#define LLVM_ADT_SMALLVECTOR_H

#include "llvm/Support/Compiler.h"

namespace llvm {

template <typename T> class SmallVectorImpl {};
template <typename T, unsigned N = 4> class SmallVector : public SmallVectorImpl<T> {};

} // namespace llvm

#endif
