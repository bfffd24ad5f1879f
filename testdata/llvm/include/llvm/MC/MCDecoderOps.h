#ifndef LLVM_MC_MCDECODEROPS_H
#define LLVM_MC_MCDECODEROPS_H

#include "llvm/Support/Compiler.h"

namespace llvm::MCD {

enum DecoderOps { OPC_Scope = 1, OPC_SwitchField, OPC_CheckField, OPC_CheckPredicate, OPC_Decode, OPC_SoftFail };

} // namespace llvm::MCD

#endif
