#ifndef LLVM_CODEGEN_TARGETINSTRINFO_H
#define LLVM_CODEGEN_TARGETINSTRINFO_H

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/MC/MCInstrInfo.h"

namespace llvm {

class LLVM_ABI TargetInstrInfo : public MCInstrInfo {
protected:
  TargetInstrInfo(const TargetRegisterInfo &TRI, unsigned CFSetupOpcode = ~0u, unsigned CFDestroyOpcode = ~0u,
                  unsigned CatchRetOpcode = ~0u, unsigned ReturnOpcode = ~0u,
                  const int16_t *const RegClassByHwModeTable = nullptr) {}

public:
  virtual ~TargetInstrInfo();
  virtual Register isLoadFromStackSlot(const MachineInstr &MI, int &FrameIndex) const { return 0; }
  virtual unsigned getInstSizeInBytes(const MachineInstr &MI) const { return ~0U; }
  virtual bool expandPostRAPseudo(MachineInstr &MI) const { return false; }
  virtual bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&TBB, MachineBasicBlock *&FBB,
                             SmallVectorImpl<MachineOperand> &Cond, bool AllowModify = false) const {
    return true;
  }
  virtual bool isBranchOffsetInRange(unsigned BranchOpc, int64_t BrOffset) const { llvm_unreachable("target did not implement"); }
  virtual MachineBasicBlock *getBranchDestBlock(const MachineInstr &MI) const { llvm_unreachable("target did not implement"); }
  virtual unsigned removeBranch(MachineBasicBlock &MBB, int *BytesRemoved = nullptr) const {
    llvm_unreachable("Target didn't implement TargetInstrInfo::removeBranch!");
  }
  virtual unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *TBB, MachineBasicBlock *FBB,
                                ArrayRef<MachineOperand> Cond, const DebugLoc &DL, int *BytesAdded = nullptr) const {
    llvm_unreachable("Target didn't implement TargetInstrInfo::insertBranch!");
  }
  virtual void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator MI, const DebugLoc &DL,
                           Register DestReg, Register SrcReg, bool KillSrc, bool RenamableDest = false,
                           bool RenamableSrc = false) const {
    llvm_unreachable("Target didn't implement TargetInstrInfo::copyPhysReg!");
  }
  virtual void storeRegToStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator MI, Register SrcReg,
                                   bool isKill, int FrameIndex, const TargetRegisterClass *RC, Register VReg,
                                   MachineInstr::MIFlag Flags = MachineInstr::NoFlags) const {
    llvm_unreachable("Target didn't implement TargetInstrInfo::storeRegToStackSlot!");
  }
  virtual void loadRegFromStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator MI, Register DestReg,
                                    int FrameIndex, const TargetRegisterClass *RC, Register VReg, unsigned SubReg = 0,
                                    MachineInstr::MIFlag Flags = MachineInstr::NoFlags) const {
    llvm_unreachable("Target didn't implement TargetInstrInfo::loadRegFromStackSlot!");
  }
};

} // namespace llvm

#endif
