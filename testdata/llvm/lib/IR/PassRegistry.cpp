#include "llvm/PassRegistry.h"

using namespace llvm;

PassRegistry *PassRegistry::getPassRegistry() { return nullptr; }
