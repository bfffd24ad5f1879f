#ifndef LLVM_CODEGEN_SELECTIONDAGTARGETINFO_H
#define LLVM_CODEGEN_SELECTIONDAGTARGETINFO_H

#include "llvm/CodeGen/SelectionDAGNodes.h"

namespace llvm {

class SDNodeInfo {};

class SelectionDAGTargetInfo {
public:
  explicit SelectionDAGTargetInfo() = default;
  virtual ~SelectionDAGTargetInfo();
  virtual const char *getTargetNodeName(unsigned Opcode) const { return nullptr; }
  virtual bool mayRaiseFPException(unsigned Opcode) const;
  virtual bool isTargetMemoryOpcode(unsigned Opcode) const { return false; }
};

class SelectionDAGGenTargetInfo : public SelectionDAGTargetInfo {
protected:
  explicit SelectionDAGGenTargetInfo(const SDNodeInfo &GenNodeInfo) {}

public:
  const char *getTargetNodeName(unsigned Opcode) const override { return ""; }
};

} // namespace llvm

#endif
