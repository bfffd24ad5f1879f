// Reserved and preserved registers, and the addresses of stack slots.

#include "MyISARegisterInfo.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISASubtarget.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/MathExtras.h"

#define GET_REGINFO_TARGET_DESC
#include "MyISAGenRegisterInfo.inc"

using namespace llvm;

MyISARegisterInfo::MyISARegisterInfo() : MyISAGenRegisterInfo(MyISA::LR) {}

const MCPhysReg *
MyISARegisterInfo::getCalleeSavedRegs(const MachineFunction *MF) const {
  return CSR_SaveList;
}

const uint32_t *
MyISARegisterInfo::getCallPreservedMask(const MachineFunction &MF,
                                        CallingConv::ID CC) const {
  return CSR_RegMask;
}

BitVector MyISARegisterInfo::getReservedRegs(const MachineFunction &MF) const {
  BitVector Reserved(getNumRegs());
  Reserved.set(MyISA::R0);
  Reserved.set(MyISA::AT);
  Reserved.set(MyISA::SP);
  if (getFrameLowering(MF)->hasFP(MF))
    Reserved.set(MyISA::FP);
  return Reserved;
}

// Replaces a slot number by a register. An offset operand always follows it.
bool MyISARegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator II,
                                            int SPAdj, unsigned FIOperandNum,
                                            RegScavenger *RS) const {
  MachineBasicBlock &MBB = *II->getParent();
  const MachineFunction &MF = *MBB.getParent();
  MachineOperand &BaseOp = II->getOperand(FIOperandNum);
  MachineOperand &OffsetOp = II->getOperand(FIOperandNum + 1);

  Register Base;
  StackOffset Slot =
      getFrameLowering(MF)->getFrameIndexReference(MF, BaseOp.getIndex(), Base);
  int64_t Offset = Slot.getFixed() + OffsetOp.getImm();

  if (!isInt<16>(Offset)) {
    const MyISAInstrInfo &TII =
        *MF.getSubtarget<MyISASubtarget>().getInstrInfo();
    TII.addImmediate(MBB, II, MyISA::AT, Base, Offset);
    Base = MyISA::AT;
    Offset = 0;
  }
  BaseOp.ChangeToRegister(Base, /*isDef=*/false);
  OffsetOp.setImm(Offset);
  return false;
}

Register MyISARegisterInfo::getFrameRegister(const MachineFunction &MF) const {
  return getFrameLowering(MF)->hasFP(MF) ? MyISA::FP : MyISA::SP;
}
