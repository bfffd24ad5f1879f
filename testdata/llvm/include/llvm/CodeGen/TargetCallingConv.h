#ifndef LLVM_CODEGEN_TARGETCALLINGCONV_H
#define LLVM_CODEGEN_TARGETCALLINGCONV_H

#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/Support/Alignment.h"

namespace llvm {

namespace ISD {
struct ArgFlagsTy {
  bool isByVal() const { return {}; }
  unsigned getByValSize() const { return {}; }
  Align getNonZeroByValAlign() const { return {}; }
};
struct InputArg {};
struct OutputArg {
  ArgFlagsTy Flags;
};
} // namespace ISD

} // namespace llvm

#endif
