#ifndef LLVM_ADT_STLEXTRAS_H
#define LLVM_ADT_STLEXTRAS_H

#include "llvm/Support/Compiler.h"

namespace llvm {

template <typename Fn> class function_ref {};
template <typename RangeT> auto make_early_inc_range(RangeT &&Range) { return Range; }

} // namespace llvm

#endif
