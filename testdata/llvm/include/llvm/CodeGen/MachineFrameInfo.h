#ifndef LLVM_CODEGEN_MACHINEFRAMEINFO_H
#define LLVM_CODEGEN_MACHINEFRAMEINFO_H

#include "llvm/CodeGen/Register.h"
#include "llvm/Support/Alignment.h"

namespace llvm {

class CalleeSavedInfo {
public:
  int getFrameIdx() const { return {}; }
  MCRegister getReg() const;
};
class MachineFrameInfo {
public:
  bool hasVarSizedObjects() const { return {}; }
  uint64_t getStackSize() const { return {}; }
  const std::vector<CalleeSavedInfo> &getCalleeSavedInfo() const { return {}; }
  int64_t getObjectOffset(int ObjectIdx) const { return 0; }
  Align getObjectAlign(int ObjectIdx) const { return {}; }
  LLVM_ABI int CreateFixedObject(uint64_t Size, int64_t SPOffset, bool IsImmutable);
  LLVM_ABI int CreateStackObject(uint64_t Size, Align Alignment, bool isSpillSlot);
};

} // namespace llvm

#endif
