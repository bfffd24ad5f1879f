#ifndef LLVM_SUPPORT_CASTING_H
#define LLVM_SUPPORT_CASTING_H

#include "llvm/Support/Compiler.h"

namespace llvm {

template <typename To, typename From> bool isa(const From &Val) { return true; }
template <typename To, typename From> To *cast(const From &Val) { return nullptr; }
template <typename To, typename From> To *dyn_cast(const From &Val) { return nullptr; }

} // namespace llvm

#endif
