#ifndef LLVM_ADT_STRINGSWITCH_H
#define LLVM_ADT_STRINGSWITCH_H

#include "llvm/ADT/StringRef.h"

namespace llvm {

template <typename T, typename R = T> class StringSwitch {};

} // namespace llvm

#endif
