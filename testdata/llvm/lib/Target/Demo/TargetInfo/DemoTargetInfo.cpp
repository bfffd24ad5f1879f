#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

static Target TheDemoTarget;

extern "C" LLVM_EXTERNAL_VISIBILITY void LLVMInitializeDemoTargetInfo() {
  RegisterTarget<Triple::demo> X(TheDemoTarget, "demo", "Demo", "Demo");
}
