#ifndef LLVM_CODEGEN_CODEGENTARGETMACHINEIMPL_H
#define LLVM_CODEGEN_CODEGENTARGETMACHINEIMPL_H

#include "llvm/Target/TargetMachine.h"

namespace llvm {

class LLVM_ABI CodeGenTargetMachineImpl : public TargetMachine {
protected:
  CodeGenTargetMachineImpl(const Target &T, StringRef DataLayoutString, const Triple &TT, StringRef CPU,
                           StringRef FS, const TargetOptions &Options, Reloc::Model RM, CodeModel::Model CM,
                           CodeGenOptLevel OL);
  void initAsmInfo();

public:
  TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override;
};

inline CodeModel::Model getEffectiveCodeModel(std::optional<CodeModel::Model> CM, CodeModel::Model Default) {
  return CM.value_or(Default);
}

} // namespace llvm

#endif
