#ifndef LLVM_CODEGEN_TARGETREGISTERINFO_H
#define LLVM_CODEGEN_TARGETREGISTERINFO_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/MC/MCRegisterInfo.h"

namespace llvm {

class BitVector;
class MachineFunction;
class RegScavenger;

class TargetRegisterClass {
public:
  bool contains(Register Reg1, Register Reg2) const { return {}; }
};

class LLVM_ABI TargetRegisterInfo : public MCRegisterInfo {
public:
  virtual const MCPhysReg *getCalleeSavedRegs(const MachineFunction *MF) const = 0;
  virtual const uint32_t *getCallPreservedMask(const MachineFunction &MF, CallingConv::ID) const { return nullptr; }
  virtual BitVector getReservedRegs(const MachineFunction &MF) const = 0;
  virtual bool requiresRegisterScavenging(const MachineFunction &MF) const { return false; }
  virtual bool requiresFrameIndexScavenging(const MachineFunction &MF) const { return false; }
  virtual const TargetRegisterClass *getPointerRegClass(unsigned Kind = 0) const {
    llvm_unreachable("Target didn't implement getPointerRegClass!");
  }
  virtual bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int SPAdj, unsigned FIOperandNum,
                                   RegScavenger *RS = nullptr) const = 0;
  virtual Register getFrameRegister(const MachineFunction &MF) const = 0;

  // The generated class implements these.
  virtual ArrayRef<const uint32_t *> getRegMasks() const = 0;
  virtual ArrayRef<const char *> getRegMaskNames() const = 0;
  virtual unsigned getNumRegPressureSets() const = 0;
  virtual const char *getRegPressureSetName(unsigned Idx) const = 0;
};

} // namespace llvm

#endif
