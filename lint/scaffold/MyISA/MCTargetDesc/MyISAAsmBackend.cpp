// Fills in the fixups whose values the assembler knows.

#include "MyISAFixupKinds.h"
#include "MyISAMCTargetDesc.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace {

class MyISAAsmBackend : public MCAsmBackend {
  uint8_t OSABI;

public:
  explicit MyISAAsmBackend(uint8_t OSABI)
      : MCAsmBackend(llvm::endianness::little), OSABI(OSABI) {}

  MCFixupKindInfo getFixupKindInfo(MCFixupKind Kind) const override;

  void applyFixup(const MCFragment &F, const MCFixup &Fixup,
                  const MCValue &Target, uint8_t *Data, uint64_t Value,
                  bool IsResolved) override;

  // A word of zeros does nothing.
  bool writeNopData(raw_ostream &OS, uint64_t Count,
                    const MCSubtargetInfo *STI) const override {
    OS.write_zeros(Count);
    return true;
  }

  std::unique_ptr<MCObjectTargetWriter>
  createObjectTargetWriter() const override {
    return createMyISAELFObjectWriter(OSABI);
  }
};

} // namespace

MCAsmBackend *llvm::createMyISAAsmBackend(const Target &T,
                                          const MCSubtargetInfo &STI,
                                          const MCRegisterInfo &MRI,
                                          const MCTargetOptions &Options) {
  return new MyISAAsmBackend(
      MCELFObjectTargetWriter::getOSABI(STI.getTargetTriple().getOS()));
}

MCFixupKindInfo MyISAAsmBackend::getFixupKindInfo(MCFixupKind Kind) const {
  // Name, first bit, number of bits, flags.
  static const MCFixupKindInfo Infos[MyISA::NumTargetFixupKinds] = {
      {"fixup_myisa_hi16", 0, 16, 0},
      {"fixup_myisa_lo16", 0, 16, 0},
      {"fixup_myisa_branch16", 0, 16, 0},
      {"fixup_myisa_jump24", 0, 24, 0},
  };
  if (Kind < FirstTargetFixupKind)
    return MCAsmBackend::getFixupKindInfo(Kind);
  return Infos[Kind - FirstTargetFixupKind];
}

// Turns an address, or a distance in bytes, into the value of the field.
static uint64_t adjustFixupValue(MCFixupKind Kind, uint64_t Value) {
  switch (Kind) {
  case MyISA::fixup_myisa_hi16:
    return Value >> 16;
  case MyISA::fixup_myisa_branch16:
  case MyISA::fixup_myisa_jump24:
    return static_cast<int64_t>(Value) / 4;
  default:
    return Value;
  }
}

void MyISAAsmBackend::applyFixup(const MCFragment &F, const MCFixup &Fixup,
                                 const MCValue &Target, uint8_t *Data,
                                 uint64_t Value, bool IsResolved) {
  maybeAddReloc(F, Fixup, Target, Value, IsResolved);
  if (!IsResolved)
    return;

  if (Fixup.isPCRel() && Fixup.getKind() >= FirstTargetFixupKind && Value % 4)
    getContext().reportError(Fixup.getLoc(), "branch target is misaligned");

  MCFixupKindInfo Info = getFixupKindInfo(Fixup.getKind());
  Value = adjustFixupValue(Fixup.getKind(), Value);
  if (Fixup.isPCRel() && !isIntN(Info.TargetSize, Value))
    getContext().reportError(Fixup.getLoc(), "branch target is out of range");

  Value &= maskTrailingOnes<uint64_t>(Info.TargetSize);
  Value <<= Info.TargetOffset;
  for (unsigned Bit = 0; Bit < Info.TargetOffset + Info.TargetSize; Bit += 8)
    Data[Bit / 8] |= static_cast<uint8_t>(Value >> Bit);
}
