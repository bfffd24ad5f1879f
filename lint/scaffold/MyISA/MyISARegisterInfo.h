// What the register allocator needs beyond MyISARegisterInfo.td.

#ifndef LLVM_LIB_TARGET_MYISA_MYISAREGISTERINFO_H
#define LLVM_LIB_TARGET_MYISA_MYISAREGISTERINFO_H

#include "llvm/CodeGen/TargetRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "MyISAGenRegisterInfo.inc"

namespace llvm {

class MyISARegisterInfo : public MyISAGenRegisterInfo {
public:
  MyISARegisterInfo();

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *MF) const override;

  const uint32_t *getCallPreservedMask(const MachineFunction &MF,
                                       CallingConv::ID CC) const override;

  BitVector getReservedRegs(const MachineFunction &MF) const override;

  bool eliminateFrameIndex(MachineBasicBlock::iterator II, int SPAdj,
                           unsigned FIOperandNum,
                           RegScavenger *RS = nullptr) const override;

  Register getFrameRegister(const MachineFunction &MF) const override;
};

} // namespace llvm

#endif
