// What the backend remembers about one function.

#ifndef LLVM_LIB_TARGET_MYISA_MYISAMACHINEFUNCTIONINFO_H
#define LLVM_LIB_TARGET_MYISA_MYISAMACHINEFUNCTIONINFO_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

class MyISAMachineFunctionInfo : public MachineFunctionInfo {
public:
  MyISAMachineFunctionInfo(const Function &F, const TargetSubtargetInfo *STI) {}

  /// The stack slot of the first variadic argument.
  int VarArgsFrameIndex = 0;
};

} // namespace llvm

#endif
