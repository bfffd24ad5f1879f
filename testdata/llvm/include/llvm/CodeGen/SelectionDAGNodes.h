#ifndef LLVM_CODEGEN_SELECTIONDAGNODES_H
#define LLVM_CODEGEN_SELECTIONDAGNODES_H

#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/CodeGen/Register.h"
#include "llvm/Support/Casting.h"

namespace llvm {

class SDLoc {};
class SDValue {};
class SDNode {};
class BlockAddressSDNode : public SDNode {};
class ConstantPoolSDNode : public SDNode {};
class ConstantSDNode : public SDNode {};
class ExternalSymbolSDNode : public SDNode {};
class FrameIndexSDNode : public SDNode {};
class GlobalAddressSDNode : public SDNode {};
class JumpTableSDNode : public SDNode {};
class SrcValueSDNode : public SDNode {};

} // namespace llvm

#endif
