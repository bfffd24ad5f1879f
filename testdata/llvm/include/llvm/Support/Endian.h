#ifndef LLVM_SUPPORT_ENDIAN_H
#define LLVM_SUPPORT_ENDIAN_H

#include "llvm/ADT/bit.h"

namespace llvm {

namespace support::endian {
inline uint16_t read16le(const void *P) { return {}; }
inline uint16_t read16be(const void *P) { return {}; }
inline uint32_t read32le(const void *P) { return {}; }
inline uint32_t read32be(const void *P) { return {}; }
} // namespace support::endian

} // namespace llvm

#endif
