// Makes the target known to llc --version, -march and -mtriple.

#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

Target &llvm::getTheMyISATarget() {
  static Target TheMyISATarget;
  return TheMyISATarget;
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeMyISATargetInfo() {
  RegisterTarget<Triple::myisa> X(getTheMyISATarget(), "myisa",
                                  "MyISA (32-bit, little-endian)", "MyISA");
}
