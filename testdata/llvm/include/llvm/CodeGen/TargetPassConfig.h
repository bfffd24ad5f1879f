#ifndef LLVM_CODEGEN_TARGETPASSCONFIG_H
#define LLVM_CODEGEN_TARGETPASSCONFIG_H

#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {

class TargetMachine;

namespace legacy {
class PassManagerBase;
} // namespace legacy
using legacy::PassManagerBase;

class LLVM_ABI TargetPassConfig : public ImmutablePass {
public:
  TargetPassConfig(TargetMachine &TM, PassManagerBase &PM);
  template <typename TMC> TMC &getTM() const { return *static_cast<TMC *>(TM); }
  CodeGenOptLevel getOptLevel() const;

  virtual void addIRPasses();
  virtual bool addInstSelector() { return true; }
  virtual bool addIRTranslator() { return true; }
  virtual bool addLegalizeMachineIR() { return true; }
  virtual bool addRegBankSelect() { return true; }
  virtual bool addGlobalInstructionSelect() { return true; }

protected:
  TargetMachine *TM;

  virtual void addPreRegAlloc() {}
  virtual void addPreSched2() {}
  virtual void addPreEmitPass() {}
  virtual void addPreEmitPass2() {}
  void addPass(Pass *P);
};

} // namespace llvm

#endif
