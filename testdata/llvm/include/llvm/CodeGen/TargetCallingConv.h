#ifndef LLVM_CODEGEN_TARGETCALLINGCONV_H
#define LLVM_CODEGEN_TARGETCALLINGCONV_H

#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/Support/Alignment.h"

namespace llvm {

namespace ISD {
struct ArgFlagsTy {};
struct InputArg {};
struct OutputArg {};
} // namespace ISD

} // namespace llvm

#endif
