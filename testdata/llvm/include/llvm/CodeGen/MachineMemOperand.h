#ifndef LLVM_CODEGEN_MACHINEMEMOPERAND_H
#define LLVM_CODEGEN_MACHINEMEMOPERAND_H

#include "llvm/Support/Alignment.h"

namespace llvm {

class MachineFunction;

struct MachinePointerInfo {
  LLVM_ABI static MachinePointerInfo getFixedStack(MachineFunction &MF, int FI, int64_t Offset = 0);
  LLVM_ABI static MachinePointerInfo getStack(MachineFunction &MF, int64_t Offset, uint8_t ID = 0);
};

} // namespace llvm

#endif
