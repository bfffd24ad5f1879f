#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

void llvm::report_fatal_error(const char *Reason, bool GenCrashDiag) {}
