#ifndef LLVM_CODEGEN_MACHINEOPERAND_H
#define LLVM_CODEGEN_MACHINEOPERAND_H

#include "llvm/CodeGen/Register.h"

namespace llvm {

class MachineOperand {
public:
  enum MachineOperandType : unsigned char {
    MO_Register,
    MO_Immediate,
    MO_MachineBasicBlock,
    MO_FrameIndex,
    MO_ConstantPoolIndex,
    MO_JumpTableIndex,
    MO_ExternalSymbol,
    MO_GlobalAddress,
    MO_BlockAddress,
    MO_RegisterMask,
  };
};

} // namespace llvm

#endif
