#ifndef LLVM_CODEGEN_TARGETFRAMELOWERING_H
#define LLVM_CODEGEN_TARGETFRAMELOWERING_H

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/TypeSize.h"

namespace llvm {

class MachineFunction;
class RegScavenger;

class LLVM_ABI TargetFrameLowering {
public:
  enum StackDirection { StackGrowsUp, StackGrowsDown };

  TargetFrameLowering(StackDirection D, Align StackAl, int LAO, Align TransAl = Align(1), bool StackReal = true) {}
  virtual ~TargetFrameLowering();
  bool hasFP(const MachineFunction &MF) const { return hasFPImpl(MF); }

  virtual void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const = 0;
  virtual void emitEpilogue(MachineFunction &MF, MachineBasicBlock &MBB) const = 0;
  virtual bool hasReservedCallFrame(const MachineFunction &MF) const { return !hasFP(MF); }
  virtual StackOffset getFrameIndexReference(const MachineFunction &MF, int FI, Register &FrameReg) const;
  virtual void determineCalleeSaves(MachineFunction &MF, BitVector &SavedRegs, RegScavenger *RS = nullptr) const;
  virtual MachineBasicBlock::iterator eliminateCallFramePseudoInstr(MachineFunction &MF, MachineBasicBlock &MBB,
                                                                    MachineBasicBlock::iterator MI) const {
    llvm_unreachable("Call Frame Pseudo Instructions do not exist on this target!");
  }

protected:
  virtual bool hasFPImpl(const MachineFunction &MF) const = 0;
};

} // namespace llvm

#endif
