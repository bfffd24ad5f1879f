#ifndef LLVM_CODEGEN_MACHINEINSTRBUILDER_H
#define LLVM_CODEGEN_MACHINEINSTRBUILDER_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

class MachineInstrBuilder {};

inline unsigned getKillRegState(bool B) { return 0; }

inline MachineInstrBuilder BuildMI(MachineBasicBlock &BB, MachineBasicBlock::iterator I, const DebugLoc &DL,
                                   const MCInstrDesc &MCID, Register DestReg = {}) {
  return {};
}

} // namespace llvm

#endif
