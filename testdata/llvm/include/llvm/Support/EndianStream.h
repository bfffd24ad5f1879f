#ifndef LLVM_SUPPORT_ENDIANSTREAM_H
#define LLVM_SUPPORT_ENDIANSTREAM_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {

namespace support::endian {
template <typename T> void write(SmallVectorImpl<char> &Out, T V, endianness E) {}
} // namespace support::endian

} // namespace llvm

#endif
