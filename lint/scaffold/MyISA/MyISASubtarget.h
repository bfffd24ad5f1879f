// The subtarget: the features of the chosen CPU, and the parts that use them.

#ifndef LLVM_LIB_TARGET_MYISA_MYISASUBTARGET_H
#define LLVM_LIB_TARGET_MYISA_MYISASUBTARGET_H

#include "MyISAFrameLowering.h"
#include "MyISAISelLowering.h"
#include "MyISAInstrInfo.h"
#include "MyISASelectionDAGInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define GET_SUBTARGETINFO_HEADER
#include "MyISAGenSubtargetInfo.inc"

namespace llvm {

class MyISASubtarget : public MyISAGenSubtargetInfo {
  // Members are built in this order, so the features come first.
  bool HasMul = false;

  MyISAInstrInfo InstrInfo;
  MyISAFrameLowering FrameLowering;
  MyISATargetLowering TLInfo;
  MyISASelectionDAGInfo TSInfo;

  MyISASubtarget &initializeSubtargetDependencies(StringRef CPU, StringRef FS);

public:
  MyISASubtarget(const Triple &TT, StringRef CPU, StringRef FS,
                 const TargetMachine &TM);

  /// Sets the feature fields. TableGen writes its body.
  void ParseSubtargetFeatures(StringRef CPU, StringRef TuneCPU, StringRef FS);

  bool hasMul() const { return HasMul; }

  const MyISAInstrInfo *getInstrInfo() const override { return &InstrInfo; }

  const MyISARegisterInfo *getRegisterInfo() const override {
    return &InstrInfo.getRegisterInfo();
  }

  const MyISAFrameLowering *getFrameLowering() const override {
    return &FrameLowering;
  }

  const MyISATargetLowering *getTargetLowering() const override {
    return &TLInfo;
  }

  const MyISASelectionDAGInfo *getSelectionDAGInfo() const override {
    return &TSInfo;
  }
};

} // namespace llvm

#endif
