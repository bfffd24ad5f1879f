#ifndef LLVM_CODEGEN_MACHINEBASICBLOCK_H
#define LLVM_CODEGEN_MACHINEBASICBLOCK_H

#include "llvm/CodeGen/MachineInstr.h"

namespace llvm {

template <typename Ty> class MachineInstrBundleIterator {};

class MachineBasicBlock {
public:
  using iterator = MachineInstrBundleIterator<MachineInstr>;
  LLVM_ABI iterator getFirstTerminator();
};

} // namespace llvm

#endif
