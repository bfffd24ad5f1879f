#include "llvm/Target/TargetMachine.h"

using namespace llvm;

TargetMachine::~TargetMachine() = default;

bool TargetMachine::isPositionIndependent() const {
  return getRelocationModel() == Reloc::PIC_;
}
