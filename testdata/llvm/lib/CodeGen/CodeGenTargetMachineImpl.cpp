#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

void CodeGenTargetMachineImpl::initAsmInfo() {
  MRI.reset(TheTarget.createMCRegInfo(getTargetTriple()));
  assert(MRI && "Unable to create reg info");
  MII.reset(TheTarget.createMCInstrInfo());
  assert(MII && "Unable to create instruction info");
  STI.reset(TheTarget.createMCSubtargetInfo(getTargetTriple(), TargetCPU, TargetFS));
  assert(STI && "Unable to create subtarget info");
  AsmInfo.reset(TheTarget.createMCAsmInfo(*MRI, getTargetTriple(), Options.MCOptions));
  assert(AsmInfo && "MCAsmInfo not initialized.");
  assert(AsmInfo->getExceptionHandlingType() ==
             getTargetTriple().getDefaultExceptionHandling() &&
         "MCAsmInfo and Triple disagree on default exception handling type");
}
