// Turns bytes back into instructions, for llvm-objdump. The generated table
// finds the opcode, then calls a function below for each operand.

#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/MC/MCDecoder.h"
#include "llvm/MC/MCDecoderOps.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::MCD;

#define DEBUG_TYPE "myisa-disassembler"

using DecodeStatus = MCDisassembler::DecodeStatus;

namespace {

class MyISADisassembler : public MCDisassembler {
public:
  MyISADisassembler(const MCSubtargetInfo &STI, MCContext &Ctx)
      : MCDisassembler(STI, Ctx) {}

  DecodeStatus getInstruction(MCInst &Inst, uint64_t &Size,
                              ArrayRef<uint8_t> Bytes, uint64_t Address,
                              raw_ostream &Comments) const override;
};

} // namespace

static MCDisassembler *createMyISADisassembler(const Target &T,
                                               const MCSubtargetInfo &STI,
                                               MCContext &Ctx) {
  return new MyISADisassembler(STI, Ctx);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeMyISADisassembler() {
  TargetRegistry::RegisterMCDisassembler(getTheMyISATarget(),
                                         createMyISADisassembler);
}

// In the order of HWEncoding, which is not the order of the MyISA:: enum.
static const MCPhysReg GPRDecoderTable[] = {
    MyISA::R0, MyISA::R1, MyISA::R2, MyISA::R3, MyISA::R4,  MyISA::R5,
    MyISA::R6, MyISA::R7, MyISA::R8, MyISA::R9, MyISA::R10, MyISA::R11,
    MyISA::AT, MyISA::FP, MyISA::LR, MyISA::SP,
};

static DecodeStatus DecodeGPRRegisterClass(MCInst &Inst, uint64_t RegNo,
                                           uint64_t Address,
                                           const MCDisassembler *Decoder) {
  if (RegNo >= std::size(GPRDecoderTable))
    return MCDisassembler::Fail;
  Inst.addOperand(MCOperand::createReg(GPRDecoderTable[RegNo]));
  return MCDisassembler::Success;
}

static DecodeStatus decodeSImm16(MCInst &Inst, uint64_t Field, uint64_t Address,
                                 const MCDisassembler *Decoder) {
  Inst.addOperand(MCOperand::createImm(SignExtend64<16>(Field)));
  return MCDisassembler::Success;
}

// Adds the label at that distance, or the distance if the tool knows no label.
static DecodeStatus addTarget(MCInst &Inst, int64_t Distance, uint64_t Address,
                              const MCDisassembler *Decoder) {
  if (!Decoder->tryAddingSymbolicOperand(Inst, Address + Distance, Address,
                                         /*IsBranch=*/true, /*Offset=*/0,
                                         /*OpSize=*/0, /*InstSize=*/4))
    Inst.addOperand(MCOperand::createImm(Distance));
  return MCDisassembler::Success;
}

static DecodeStatus decodeBranchTarget(MCInst &Inst, uint64_t Field,
                                       uint64_t Address,
                                       const MCDisassembler *Decoder) {
  return addTarget(Inst, SignExtend64<16>(Field) * 4, Address, Decoder);
}

static DecodeStatus decodeJumpTarget(MCInst &Inst, uint64_t Field,
                                     uint64_t Address,
                                     const MCDisassembler *Decoder) {
  return addTarget(Inst, SignExtend64<24>(Field) * 4, Address, Decoder);
}

#include "MyISAGenDisassemblerTables.inc"

DecodeStatus MyISADisassembler::getInstruction(MCInst &Inst, uint64_t &Size,
                                               ArrayRef<uint8_t> Bytes,
                                               uint64_t Address,
                                               raw_ostream &Comments) const {
  if (Bytes.size() < 4) {
    Size = 0;
    return MCDisassembler::Fail;
  }
  Size = 4;
  uint32_t Word = support::endian::read32le(Bytes.data());
  return decodeInstruction(DecoderTable32, Inst, Word, Address, this, STI);
}
