// Encodes an instruction as bytes, with a fixup for each symbol in it.

#include "MyISAFixupKinds.h"
#include "MyISAMCAsmInfo.h"
#include "MyISAMCTargetDesc.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;

namespace {

class MyISAMCCodeEmitter : public MCCodeEmitter {
  MCContext &Ctx;

public:
  explicit MyISAMCCodeEmitter(MCContext &Ctx) : Ctx(Ctx) {}

  void encodeInstruction(const MCInst &MI, SmallVectorImpl<char> &CB,
                         SmallVectorImpl<MCFixup> &Fixups,
                         const MCSubtargetInfo &STI) const override;

private:
  // TableGen writes this one, from each instruction's Inst field.
  uint64_t getBinaryCodeForInstr(const MCInst &MI,
                                 SmallVectorImpl<MCFixup> &Fixups,
                                 const MCSubtargetInfo &STI) const;

  // It calls this for an operand that has no EncoderMethod.
  unsigned getMachineOpValue(const MCInst &MI, const MCOperand &MO,
                             SmallVectorImpl<MCFixup> &Fixups,
                             const MCSubtargetInfo &STI) const;

  unsigned getBranchTargetOpValue(const MCInst &MI, unsigned OpNo,
                                  SmallVectorImpl<MCFixup> &Fixups,
                                  const MCSubtargetInfo &STI) const;

  unsigned getJumpTargetOpValue(const MCInst &MI, unsigned OpNo,
                                SmallVectorImpl<MCFixup> &Fixups,
                                const MCSubtargetInfo &STI) const;
};

} // namespace

MCCodeEmitter *llvm::createMyISAMCCodeEmitter(const MCInstrInfo &MII,
                                              MCContext &Ctx) {
  return new MyISAMCCodeEmitter(Ctx);
}

void MyISAMCCodeEmitter::encodeInstruction(const MCInst &MI,
                                           SmallVectorImpl<char> &CB,
                                           SmallVectorImpl<MCFixup> &Fixups,
                                           const MCSubtargetInfo &STI) const {
  uint32_t Word = getBinaryCodeForInstr(MI, Fixups, STI);
  support::endian::write<uint32_t>(CB, Word, llvm::endianness::little);
}

unsigned
MyISAMCCodeEmitter::getMachineOpValue(const MCInst &MI, const MCOperand &MO,
                                      SmallVectorImpl<MCFixup> &Fixups,
                                      const MCSubtargetInfo &STI) const {
  if (MO.isReg())
    return Ctx.getRegisterInfo()->getEncodingValue(MO.getReg());
  if (MO.isImm())
    return MO.getImm();

  // Neither lowering nor the parser makes any other expression.
  const auto *Half = cast<MCSpecifierExpr>(MO.getExpr());
  MCFixupKind Kind = Half->getSpecifier() == MyISA::S_HI
                         ? MyISA::fixup_myisa_hi16
                         : MyISA::fixup_myisa_lo16;
  Fixups.push_back(MCFixup::create(0, Half, Kind));
  return 0;
}

// A target is a number when the assembly gave a distance, as in jmp 8.
unsigned
MyISAMCCodeEmitter::getBranchTargetOpValue(const MCInst &MI, unsigned OpNo,
                                           SmallVectorImpl<MCFixup> &Fixups,
                                           const MCSubtargetInfo &STI) const {
  if (MI.getOperand(OpNo).isImm())
    return MI.getOperand(OpNo).getImm() / 4;
  Fixups.push_back(MCFixup::create(0, MI.getOperand(OpNo).getExpr(),
                                   MyISA::fixup_myisa_branch16,
                                   /*PCRel=*/true));
  return 0;
}

unsigned
MyISAMCCodeEmitter::getJumpTargetOpValue(const MCInst &MI, unsigned OpNo,
                                         SmallVectorImpl<MCFixup> &Fixups,
                                         const MCSubtargetInfo &STI) const {
  if (MI.getOperand(OpNo).isImm())
    return MI.getOperand(OpNo).getImm() / 4;
  Fixups.push_back(MCFixup::create(0, MI.getOperand(OpNo).getExpr(),
                                   MyISA::fixup_myisa_jump24, /*PCRel=*/true));
  return 0;
}

#include "MyISAGenMCCodeEmitter.inc"
