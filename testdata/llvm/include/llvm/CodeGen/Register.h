#ifndef LLVM_CODEGEN_REGISTER_H
#define LLVM_CODEGEN_REGISTER_H

#include "llvm/MC/MCRegister.h"

namespace llvm {

class Register {};

} // namespace llvm

#endif
