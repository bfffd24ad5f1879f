// Creates the target machine, and lists the passes that it runs.

#include "MyISATargetMachine.h"
#include "MyISA.h"
#include "MyISAMachineFunctionInfo.h"
#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void LLVMInitializeMyISATarget() {
  RegisterTargetMachine<MyISATargetMachine> X(getTheMyISATarget());

  // Lets -run-pass and -stop-after find the passes by name.
  PassRegistry &PR = *PassRegistry::getPassRegistry();
  initializeMyISAAsmPrinterPass(PR);
  initializeMyISADAGToDAGISelLegacyPass(PR);
  initializeMyISAExpandPseudoPass(PR);
}

// Lowering emits absolute addresses only.
static Reloc::Model getEffectiveRelocModel(std::optional<Reloc::Model> RM) {
  return RM.value_or(Reloc::Static);
}

MyISATargetMachine::MyISATargetMachine(const Target &T, const Triple &TT,
                                       StringRef CPU, StringRef FS,
                                       const TargetOptions &Options,
                                       std::optional<Reloc::Model> RM,
                                       std::optional<CodeModel::Model> CM,
                                       CodeGenOptLevel OL, bool JIT)
    : CodeGenTargetMachineImpl(T, TT.computeDataLayout(), TT, CPU, FS, Options,
                               getEffectiveRelocModel(RM),
                               getEffectiveCodeModel(CM, CodeModel::Small), OL),
      TLOF(std::make_unique<TargetLoweringObjectFileELF>()),
      Subtarget(TT, CPU, FS, *this) {
  // No register points at thread-local variables, so a library call finds them.
  this->Options.EmulatedTLS = true;
  initAsmInfo();
}

MyISATargetMachine::~MyISATargetMachine() = default;

MachineFunctionInfo *MyISATargetMachine::createMachineFunctionInfo(
    BumpPtrAllocator &Allocator, const Function &F,
    const TargetSubtargetInfo *STI) const {
  return MachineFunctionInfo::create<MyISAMachineFunctionInfo>(Allocator, F,
                                                               STI);
}

namespace {

class MyISAPassConfig : public TargetPassConfig {
public:
  MyISAPassConfig(MyISATargetMachine &TM, PassManagerBase &PM)
      : TargetPassConfig(TM, PM) {}

  void addIRPasses() override {
    addPass(createAtomicExpandLegacyPass());
    TargetPassConfig::addIRPasses();
  }

  bool addInstSelector() override {
    addPass(createMyISAISelDag(getTM<MyISATargetMachine>(), getOptLevel()));
    return false;
  }

  void addPreEmitPass() override { addPass(createMyISAExpandPseudoPass()); }
};

} // namespace

TargetPassConfig *MyISATargetMachine::createPassConfig(PassManagerBase &PM) {
  return new MyISAPassConfig(*this, PM);
}
