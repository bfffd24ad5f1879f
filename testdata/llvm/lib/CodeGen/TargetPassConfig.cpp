#include "llvm/CodeGen/TargetPassConfig.h"

using namespace llvm;

void TargetPassConfig::addIRPasses() {}

void TargetPassConfig::addPass(Pass *P) {}
