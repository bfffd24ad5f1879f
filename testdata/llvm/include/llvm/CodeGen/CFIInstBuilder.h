#ifndef LLVM_CODEGEN_CFIINSTBUILDER_H
#define LLVM_CODEGEN_CFIINSTBUILDER_H

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/MC/MCDwarf.h"

namespace llvm {

class CFIInstBuilder {};

} // namespace llvm

#endif
