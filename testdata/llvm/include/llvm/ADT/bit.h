#ifndef LLVM_ADT_BIT_H
#define LLVM_ADT_BIT_H

namespace llvm {

enum class endianness { big, little, native = little };

} // namespace llvm

#endif
