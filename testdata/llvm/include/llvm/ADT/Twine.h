#ifndef LLVM_ADT_TWINE_H
#define LLVM_ADT_TWINE_H

#include "llvm/ADT/StringRef.h"

namespace llvm {

class Twine {};

} // namespace llvm

#endif
