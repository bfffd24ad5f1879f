// A machine pass that replaces each LI by LUI and ORI. It runs late, so that
// the register allocator sees one instruction, which it can repeat and need
// not spill.

#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISA.h"
#include "MyISASubtarget.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

#define DEBUG_TYPE "myisa-expand-pseudo"
#define PASS_NAME "MyISA pseudo-instruction expansion"

namespace {

class MyISAExpandPseudo : public MachineFunctionPass {
public:
  static char ID;

  MyISAExpandPseudo() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return PASS_NAME; }

  bool runOnMachineFunction(MachineFunction &MF) override;
};

} // namespace

char MyISAExpandPseudo::ID = 0;

INITIALIZE_PASS(MyISAExpandPseudo, DEBUG_TYPE, PASS_NAME, false, false)

FunctionPass *llvm::createMyISAExpandPseudoPass() {
  return new MyISAExpandPseudo();
}

bool MyISAExpandPseudo::runOnMachineFunction(MachineFunction &MF) {
  const MyISAInstrInfo &TII = *MF.getSubtarget<MyISASubtarget>().getInstrInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.getOpcode() != MyISA::LI)
        continue;
      Register Reg = MI.getOperand(0).getReg();
      uint32_t Value = MI.getOperand(1).getImm();
      BuildMI(MBB, MI, MI.getDebugLoc(), TII.get(MyISA::LUI), Reg)
          .addImm(Value >> 16);
      BuildMI(MBB, MI, MI.getDebugLoc(), TII.get(MyISA::ORI), Reg)
          .addReg(Reg)
          .addImm(Value & 0xffff);
      MI.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}
