#ifndef LLVM_SUPPORT_RAW_OSTREAM_H
#define LLVM_SUPPORT_RAW_OSTREAM_H

#include "llvm/ADT/StringRef.h"

namespace llvm {

class LLVM_ABI raw_ostream {
public:
  raw_ostream &write_zeros(unsigned NumZeros);
};

} // namespace llvm

#endif
