// Copies, spills, reloads and branches.

#include "MyISAInstrInfo.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISASubtarget.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/Support/MathExtras.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "MyISAGenInstrInfo.inc"

using namespace llvm;

MyISAInstrInfo::MyISAInstrInfo(const MyISASubtarget &STI)
    : MyISAGenInstrInfo(STI, RegInfo, MyISA::ADJCALLSTACKDOWN,
                        MyISA::ADJCALLSTACKUP) {}

void MyISAInstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator I,
                                 const DebugLoc &DL, Register DestReg,
                                 Register SrcReg, bool KillSrc,
                                 bool RenamableDest, bool RenamableSrc) const {
  BuildMI(MBB, I, DL, get(MyISA::ADDI), DestReg)
      .addReg(SrcReg, getKillRegState(KillSrc))
      .addImm(0);
}

void MyISAInstrInfo::storeRegToStackSlot(
    MachineBasicBlock &MBB, MachineBasicBlock::iterator I, Register SrcReg,
    bool IsKill, int FrameIndex, const TargetRegisterClass *RC, Register VReg,
    MachineInstr::MIFlag Flags) const {
  BuildMI(MBB, I, DebugLoc(), get(MyISA::STW))
      .addReg(SrcReg, getKillRegState(IsKill))
      .addFrameIndex(FrameIndex)
      .addImm(0)
      .setMIFlag(Flags);
}

void MyISAInstrInfo::loadRegFromStackSlot(
    MachineBasicBlock &MBB, MachineBasicBlock::iterator I, Register DestReg,
    int FrameIndex, const TargetRegisterClass *RC, Register VReg,
    unsigned SubReg, MachineInstr::MIFlag Flags) const {
  BuildMI(MBB, I, DebugLoc(), get(MyISA::LDW), DestReg)
      .addFrameIndex(FrameIndex)
      .addImm(0)
      .setMIFlag(Flags);
}

void MyISAInstrInfo::addImmediate(MachineBasicBlock &MBB,
                                  MachineBasicBlock::iterator I,
                                  Register DestReg, Register SrcReg,
                                  int64_t Value,
                                  MachineInstr::MIFlag Flags) const {
  if (Value == 0 && DestReg == SrcReg)
    return;
  DebugLoc DL;
  if (isInt<16>(Value)) {
    BuildMI(MBB, I, DL, get(MyISA::ADDI), DestReg)
        .addReg(SrcReg)
        .addImm(Value)
        .setMIFlag(Flags);
    return;
  }
  BuildMI(MBB, I, DL, get(MyISA::LI), MyISA::AT).addImm(Value).setMIFlag(Flags);
  BuildMI(MBB, I, DL, get(MyISA::ADD), DestReg)
      .addReg(SrcReg)
      .addReg(MyISA::AT)
      .setMIFlag(Flags);
}

// Says where MBB goes, or returns true if it cannot tell. Cond holds the
// register that a BNZ tests.
bool MyISAInstrInfo::analyzeBranch(MachineBasicBlock &MBB,
                                   MachineBasicBlock *&TBB,
                                   MachineBasicBlock *&FBB,
                                   SmallVectorImpl<MachineOperand> &Cond,
                                   bool AllowModify) const {
  TBB = FBB = nullptr;
  auto Next = MBB.getFirstTerminator();
  if (Next != MBB.end() && Next->getOpcode() == MyISA::BNZ) {
    Cond.push_back(Next->getOperand(0));
    TBB = Next->getOperand(1).getMBB();
    ++Next;
  }
  if (Next != MBB.end() && Next->getOpcode() == MyISA::JMP) {
    (TBB ? FBB : TBB) = Next->getOperand(0).getMBB();
    ++Next;
  }
  return Next != MBB.end();
}

// LLVM calls this only on a block that analyzeBranch understood.
unsigned MyISAInstrInfo::removeBranch(MachineBasicBlock &MBB,
                                      int *Bytes) const {
  unsigned Count = 0;
  for (; MBB.getFirstTerminator() != MBB.end(); ++Count)
    MBB.getFirstTerminator()->eraseFromParent();
  if (Bytes)
    *Bytes = 4 * Count;
  return Count;
}

unsigned MyISAInstrInfo::insertBranch(MachineBasicBlock &MBB,
                                      MachineBasicBlock *TBB,
                                      MachineBasicBlock *FBB,
                                      ArrayRef<MachineOperand> Cond,
                                      const DebugLoc &DL, int *Bytes) const {
  if (!Cond.empty())
    BuildMI(&MBB, DL, get(MyISA::BNZ)).addReg(Cond[0].getReg()).addMBB(TBB);
  if (MachineBasicBlock *Otherwise = Cond.empty() ? TBB : FBB)
    BuildMI(&MBB, DL, get(MyISA::JMP)).addMBB(Otherwise);
  unsigned Count = FBB ? 2 : 1;
  if (Bytes)
    *Bytes = 4 * Count;
  return Count;
}
