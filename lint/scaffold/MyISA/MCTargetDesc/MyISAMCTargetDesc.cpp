// Registers the parts of the MC layer.

#include "MyISAMCTargetDesc.h"
#include "MyISAInstPrinter.h"
#include "MyISAMCAsmInfo.h"
#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

#define GET_INSTRINFO_MC_DESC
#include "MyISAGenInstrInfo.inc"

#define GET_REGINFO_MC_DESC
#include "MyISAGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "MyISAGenSubtargetInfo.inc"

static MCRegisterInfo *createMyISAMCRegisterInfo(const Triple &TT) {
  auto *MRI = new MCRegisterInfo();
  InitMyISAMCRegisterInfo(MRI, MyISA::LR);
  return MRI;
}

static MCInstrInfo *createMyISAMCInstrInfo() {
  auto *MII = new MCInstrInfo();
  InitMyISAMCInstrInfo(MII);
  return MII;
}

static MCSubtargetInfo *
createMyISAMCSubtargetInfo(const Triple &TT, StringRef CPU, StringRef FS) {
  if (CPU.empty())
    CPU = "generic";
  return createMyISAMCSubtargetInfoImpl(TT, CPU, /*TuneCPU=*/CPU, FS);
}

static MCAsmInfo *createMyISAMCAsmInfo(const MCRegisterInfo &MRI,
                                       const Triple &TT,
                                       const MCTargetOptions &Options) {
  auto *MAI = new MyISAMCAsmInfo(TT);
  // On entry to a function, its frame starts at SP.
  unsigned SP = MRI.getDwarfRegNum(MyISA::SP, /*isEH=*/true);
  MAI->addInitialFrameState(MCCFIInstruction::cfiDefCfa(nullptr, SP, 0));
  return MAI;
}

static MCInstPrinter *createMyISAMCInstPrinter(const Triple &TT,
                                               unsigned SyntaxVariant,
                                               const MCAsmInfo &MAI,
                                               const MCInstrInfo &MII,
                                               const MCRegisterInfo &MRI) {
  return new MyISAInstPrinter(MAI, MII, MRI);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeMyISATargetMC() {
  Target &T = getTheMyISATarget();
  TargetRegistry::RegisterMCRegInfo(T, createMyISAMCRegisterInfo);
  TargetRegistry::RegisterMCInstrInfo(T, createMyISAMCInstrInfo);
  TargetRegistry::RegisterMCSubtargetInfo(T, createMyISAMCSubtargetInfo);
  TargetRegistry::RegisterMCAsmInfo(T, createMyISAMCAsmInfo);
  TargetRegistry::RegisterMCInstPrinter(T, createMyISAMCInstPrinter);
  TargetRegistry::RegisterMCCodeEmitter(T, createMyISAMCCodeEmitter);
  TargetRegistry::RegisterMCAsmBackend(T, createMyISAAsmBackend);
}
