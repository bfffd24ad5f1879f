#ifndef LLVM_MC_MCDISASSEMBLER_MCDISASSEMBLER_H
#define LLVM_MC_MCDISASSEMBLER_MCDISASSEMBLER_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {

class MCContext;
class MCInst;
class MCSubtargetInfo;
class raw_ostream;

class LLVM_ABI MCDisassembler {
protected:
  const MCSubtargetInfo &STI;

public:
  enum DecodeStatus { Fail = 0, SoftFail = 1, Success = 3 };

  MCDisassembler(const MCSubtargetInfo &STI, MCContext &Ctx) : STI(STI) {}
  virtual ~MCDisassembler();
  virtual DecodeStatus getInstruction(MCInst &Instr, uint64_t &Size, ArrayRef<uint8_t> Bytes, uint64_t Address,
                                      raw_ostream &CStream) const = 0;
  bool tryAddingSymbolicOperand(MCInst &Inst, int64_t Value, uint64_t Address, bool IsBranch, uint64_t Offset,
                                uint64_t OpSize, uint64_t InstSize) const;
};

} // namespace llvm

#endif
