#ifndef LLVM_CODEGEN_CFIINSTBUILDER_H
#define LLVM_CODEGEN_CFIINSTBUILDER_H

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/MC/MCDwarf.h"

namespace llvm {

class CFIInstBuilder {
public:
  void setInsertPoint(MachineBasicBlock::iterator IP) {}
  void buildDefCFARegister(MCRegister Reg) const {}
  void buildDefCFAOffset(int64_t Offset) const {}
  void buildOffset(MCRegister Reg, int64_t Offset) const {}
};

} // namespace llvm

#endif
