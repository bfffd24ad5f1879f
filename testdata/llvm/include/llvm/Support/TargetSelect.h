#ifndef LLVM_SUPPORT_TARGETSELECT_H
#define LLVM_SUPPORT_TARGETSELECT_H

#include "llvm/Support/Compiler.h"

extern "C" {
#define LLVM_TARGET(TargetName) LLVM_ABI void LLVMInitialize##TargetName##TargetInfo();
#include "llvm/Config/Targets.def"

#define LLVM_TARGET(TargetName) LLVM_ABI void LLVMInitialize##TargetName##Target();
#include "llvm/Config/Targets.def"

#define LLVM_TARGET(TargetName) LLVM_ABI void LLVMInitialize##TargetName##TargetMC();
#include "llvm/Config/Targets.def"

#define LLVM_ASM_PRINTER(TargetName) LLVM_ABI void LLVMInitialize##TargetName##AsmPrinter();
#include "llvm/Config/AsmPrinters.def"

#define LLVM_ASM_PARSER(TargetName) LLVM_ABI void LLVMInitialize##TargetName##AsmParser();
#include "llvm/Config/AsmParsers.def"

#define LLVM_DISASSEMBLER(TargetName) LLVM_ABI void LLVMInitialize##TargetName##Disassembler();
#include "llvm/Config/Disassemblers.def"

#define LLVM_TARGETMCA(TargetName) LLVM_ABI void LLVMInitialize##TargetName##TargetMCA();
#include "llvm/Config/TargetMCAs.def"
}

#endif
