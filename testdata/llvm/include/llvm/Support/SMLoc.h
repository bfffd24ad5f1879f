#ifndef LLVM_SUPPORT_SMLOC_H
#define LLVM_SUPPORT_SMLOC_H

namespace llvm {

class SMLoc {};

} // namespace llvm

#endif
