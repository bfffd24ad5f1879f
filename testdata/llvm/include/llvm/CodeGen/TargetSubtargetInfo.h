#ifndef LLVM_CODEGEN_TARGETSUBTARGETINFO_H
#define LLVM_CODEGEN_TARGETSUBTARGETINFO_H

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {

class CallLowering;
class InstructionSelector;
class LegalizerInfo;
class LibcallLoweringInfo;
class RegisterBankInfo;
class SelectionDAGTargetInfo;
class TargetFrameLowering;
class TargetInstrInfo;
class TargetLowering;
class TargetRegisterInfo;

class LLVM_ABI TargetSubtargetInfo : public MCSubtargetInfo {
public:
  virtual const TargetInstrInfo *getInstrInfo() const { return nullptr; }
  virtual const TargetFrameLowering *getFrameLowering() const { return nullptr; }
  virtual const TargetLowering *getTargetLowering() const { return nullptr; }
  virtual const SelectionDAGTargetInfo *getSelectionDAGInfo() const { return nullptr; }
  virtual const CallLowering *getCallLowering() const { return nullptr; }
  virtual InstructionSelector *getInstructionSelector() const { return nullptr; }
  virtual const LegalizerInfo *getLegalizerInfo() const { return nullptr; }
  virtual const TargetRegisterInfo *getRegisterInfo() const = 0;
  virtual const RegisterBankInfo *getRegBankInfo() const { return nullptr; }
  virtual void initLibcallLoweringInfo(LibcallLoweringInfo &Info) const {}
  virtual bool enableMachineScheduler() const;
};

} // namespace llvm

#endif
