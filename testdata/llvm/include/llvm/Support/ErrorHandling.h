#ifndef LLVM_SUPPORT_ERRORHANDLING_H
#define LLVM_SUPPORT_ERRORHANDLING_H

#include "llvm/Support/Compiler.h"

namespace llvm {

[[noreturn]] LLVM_ABI void report_fatal_error(const char *Reason, bool GenCrashDiag = true);

#define llvm_unreachable(msg) __builtin_unreachable()

} // namespace llvm

#endif
