// The instructions that target-independent passes ask the backend to insert.

#ifndef LLVM_LIB_TARGET_MYISA_MYISAINSTRINFO_H
#define LLVM_LIB_TARGET_MYISA_MYISAINSTRINFO_H

#include "MyISARegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "MyISAGenInstrInfo.inc"

namespace llvm {

class MyISASubtarget;

class MyISAInstrInfo : public MyISAGenInstrInfo {
  const MyISARegisterInfo RegInfo;

public:
  explicit MyISAInstrInfo(const MyISASubtarget &STI);

  const MyISARegisterInfo &getRegisterInfo() const { return RegInfo; }

  void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator I,
                   const DebugLoc &DL, Register DestReg, Register SrcReg,
                   bool KillSrc, bool RenamableDest = false,
                   bool RenamableSrc = false) const override;

  void storeRegToStackSlot(
      MachineBasicBlock &MBB, MachineBasicBlock::iterator I, Register SrcReg,
      bool IsKill, int FrameIndex, const TargetRegisterClass *RC, Register VReg,
      MachineInstr::MIFlag Flags = MachineInstr::NoFlags) const override;

  void loadRegFromStackSlot(
      MachineBasicBlock &MBB, MachineBasicBlock::iterator I, Register DestReg,
      int FrameIndex, const TargetRegisterClass *RC, Register VReg,
      unsigned SubReg = 0,
      MachineInstr::MIFlag Flags = MachineInstr::NoFlags) const override;

  bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&TBB,
                     MachineBasicBlock *&FBB,
                     SmallVectorImpl<MachineOperand> &Cond,
                     bool AllowModify) const override;

  unsigned removeBranch(MachineBasicBlock &MBB, int *Bytes) const override;

  unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *TBB,
                        MachineBasicBlock *FBB, ArrayRef<MachineOperand> Cond,
                        const DebugLoc &DL, int *Bytes) const override;

  /// Inserts DestReg = SrcReg + Value before I. A large Value overwrites AT.
  void addImmediate(MachineBasicBlock &MBB, MachineBasicBlock::iterator I,
                    Register DestReg, Register SrcReg, int64_t Value,
                    MachineInstr::MIFlag Flags = MachineInstr::NoFlags) const;
};

} // namespace llvm

#endif
