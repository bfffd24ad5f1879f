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
  MachineOperandType getType() const { return {}; }
  unsigned getTargetFlags() const { return {}; }
  bool isReg() const { return {}; }
  bool isImm() const { return {}; }
  bool isGlobal() const { return {}; }
  Register getReg() const { return {}; }
  int64_t getImm() const { return {}; }
  MachineBasicBlock *getMBB() const { return {}; }
  int getIndex() const { return {}; }
  const GlobalValue *getGlobal() const { return {}; }
  const BlockAddress *getBlockAddress() const { return {}; }
  int64_t getOffset() const { return {}; }
  const char *getSymbolName() const { return {}; }
  void setImm(int64_t immVal) {}
  LLVM_ABI void ChangeToRegister(Register Reg, bool isDef);
};

} // namespace llvm

#endif
