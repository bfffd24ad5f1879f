#ifndef LLVM_ADT_ARRAYREF_H
#define LLVM_ADT_ARRAYREF_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {

template <typename T> class ArrayRef {
public:
  const T *data() const { return {}; }
  size_t size() const { return {}; }
  bool empty() const { return {}; }
};

} // namespace llvm

#endif
