// Reads -mcpu and -mattr, then builds the parts of the subtarget.

#include "MyISASubtarget.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"

using namespace llvm;

#define DEBUG_TYPE "myisa-subtarget"

#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "MyISAGenSubtargetInfo.inc"

MyISASubtarget &MyISASubtarget::initializeSubtargetDependencies(StringRef CPU,
                                                                StringRef FS) {
  if (CPU.empty())
    CPU = "generic";
  ParseSubtargetFeatures(CPU, /*TuneCPU=*/CPU, FS);
  return *this;
}

// The features are parsed on the way to the first member, because the
// constructor of TLInfo reads them.
MyISASubtarget::MyISASubtarget(const Triple &TT, StringRef CPU, StringRef FS,
                               const TargetMachine &TM)
    : MyISAGenSubtargetInfo(TT, CPU, /*TuneCPU=*/CPU, FS),
      InstrInfo(initializeSubtargetDependencies(CPU, FS)), TLInfo(TM, *this) {}
