// Prologues and epilogues. A frame, from high addresses to low:
//
//   incoming stack arguments
//   saved registers
//   locals and spills
//   outgoing stack arguments   <- SP after the prologue, and FP if there is one
//
// FP keeps that place while alloca and calls move SP further down.

#include "MyISAFrameLowering.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISASubtarget.h"
#include "llvm/CodeGen/CFIInstBuilder.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static const MyISAInstrInfo &getInstrInfo(const MachineFunction &MF) {
  return *MF.getSubtarget<MyISASubtarget>().getInstrInfo();
}

bool MyISAFrameLowering::hasFPImpl(const MachineFunction &MF) const {
  return MF.getTarget().Options.DisableFramePointerElim(MF) ||
         MF.getFrameInfo().hasVarSizedObjects();
}

void MyISAFrameLowering::emitPrologue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  const MachineFrameInfo &MFI = MF.getFrameInfo();
  int64_t Size = MFI.getStackSize();
  if (Size == 0)
    return;

  const MyISAInstrInfo &TII = getInstrInfo(MF);
  MachineBasicBlock::iterator I = MBB.begin();
  TII.addImmediate(MBB, I, MyISA::SP, MyISA::SP, -Size,
                   MachineInstr::FrameSetup);
  CFIInstBuilder CFI(MBB, I, MachineInstr::FrameSetup);
  CFI.buildDefCFAOffset(Size);

  // LLVM has already put one store here for each saved register.
  std::advance(I, MFI.getCalleeSavedInfo().size());
  CFI.setInsertPoint(I);
  for (const CalleeSavedInfo &Saved : MFI.getCalleeSavedInfo())
    CFI.buildOffset(Saved.getReg(), MFI.getObjectOffset(Saved.getFrameIdx()));

  if (hasFP(MF)) {
    TII.addImmediate(MBB, I, MyISA::FP, MyISA::SP, 0, MachineInstr::FrameSetup);
    CFI.buildDefCFARegister(MyISA::FP);
  }
}

void MyISAFrameLowering::emitEpilogue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  const MachineFrameInfo &MFI = MF.getFrameInfo();
  const MyISAInstrInfo &TII = getInstrInfo(MF);
  MachineBasicBlock::iterator Return = MBB.getFirstTerminator();

  // The reloads of the saved registers need SP where the prologue left it.
  if (hasFP(MF))
    TII.addImmediate(MBB, std::prev(Return, MFI.getCalleeSavedInfo().size()),
                     MyISA::SP, MyISA::FP, 0, MachineInstr::FrameDestroy);

  TII.addImmediate(MBB, Return, MyISA::SP, MyISA::SP, MFI.getStackSize(),
                   MachineInstr::FrameDestroy);
}

void MyISAFrameLowering::determineCalleeSaves(MachineFunction &MF,
                                              BitVector &SavedRegs,
                                              RegScavenger *RS) const {
  TargetFrameLowering::determineCalleeSaves(MF, SavedRegs, RS);
  if (hasFP(MF))
    SavedRegs.set(MyISA::FP);
}

StackOffset
MyISAFrameLowering::getFrameIndexReference(const MachineFunction &MF, int FI,
                                           Register &FrameReg) const {
  const MachineFrameInfo &MFI = MF.getFrameInfo();
  FrameReg = hasFP(MF) ? MyISA::FP : MyISA::SP;
  // Registers are saved before FP is set, and FP is itself one of them.
  for (const CalleeSavedInfo &Saved : MFI.getCalleeSavedInfo())
    if (Saved.getFrameIdx() == FI)
      FrameReg = MyISA::SP;
  return StackOffset::getFixed(MFI.getObjectOffset(FI) + MFI.getStackSize());
}

MachineBasicBlock::iterator MyISAFrameLowering::eliminateCallFramePseudoInstr(
    MachineFunction &MF, MachineBasicBlock &MBB,
    MachineBasicBlock::iterator I) const {
  // Otherwise the prologue has made room for the arguments of every call.
  if (!hasReservedCallFrame(MF)) {
    int64_t Size = I->getOperand(0).getImm();
    if (I->getOpcode() == MyISA::ADJCALLSTACKDOWN)
      Size = -Size;
    getInstrInfo(MF).addImmediate(MBB, I, MyISA::SP, MyISA::SP, Size);
  }
  return MBB.erase(I);
}
