#ifndef LLVM_SUPPORT_MATHEXTRAS_H
#define LLVM_SUPPORT_MATHEXTRAS_H

#include "llvm/Support/Compiler.h"

namespace llvm {

template <unsigned N> constexpr bool isInt(int64_t X) { return true; }
template <unsigned N> constexpr bool isUInt(uint64_t X) { return true; }
template <unsigned N, unsigned S> constexpr bool isShiftedInt(int64_t X) { return true; }
template <unsigned B> constexpr int64_t SignExtend64(uint64_t X) { return 0; }
inline bool isIntN(unsigned N, int64_t X) { return true; }
template <typename T> constexpr T maskTrailingOnes(unsigned N) { return 0; }

} // namespace llvm

#endif
