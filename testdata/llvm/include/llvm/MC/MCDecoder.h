#ifndef LLVM_MC_MCDECODER_H
#define LLVM_MC_MCDECODER_H

#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/Support/MathExtras.h"

namespace llvm::MCD {

inline bool Check(MCDisassembler::DecodeStatus &Out, MCDisassembler::DecodeStatus In) { return true; }
template <typename T> T fieldFromInstruction(const T &Insn, unsigned StartBit, unsigned NumBits) { return {}; }

} // namespace llvm::MCD

#endif
