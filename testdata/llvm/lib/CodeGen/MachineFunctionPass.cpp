#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;

bool MachineFunctionPass::runOnFunction(Function &F) { return false; }
