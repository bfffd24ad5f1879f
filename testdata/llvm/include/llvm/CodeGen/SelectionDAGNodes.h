#ifndef LLVM_CODEGEN_SELECTIONDAGNODES_H
#define LLVM_CODEGEN_SELECTIONDAGNODES_H

#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/CodeGen/Register.h"
#include "llvm/Support/Casting.h"

namespace llvm {

class SDLoc {};
class SDValue {
public:
  EVT getValueType() const { return {}; }
  SDValue getValue(unsigned R) const { return {}; }
};
class SDNode {
public:
  bool isMachineOpcode() const { return {}; }
  void setNodeId(int Id) {}
};
class BlockAddressSDNode : public SDNode {};
class ConstantPoolSDNode : public SDNode {
public:
  const Constant *getConstVal() const { return {}; }
  Align getAlign() const { return {}; }
};
class ConstantSDNode : public SDNode {
public:
  int64_t getSExtValue() const { return {}; }
  uint64_t getZExtValue() const { return {}; }
};
class ExternalSymbolSDNode : public SDNode {};
class FrameIndexSDNode : public SDNode {};
class GlobalAddressSDNode : public SDNode {};
class JumpTableSDNode : public SDNode {};
class SrcValueSDNode : public SDNode {};

} // namespace llvm

#endif
