// Chooses the relocation for each fixup that is left to the linker.

#include "MyISAFixupKinds.h"
#include "MyISAMCTargetDesc.h"
#include "llvm/ADT/Twine.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCValue.h"

using namespace llvm;

namespace {

// Placeholders. Once a linker needs these numbers too, move them to
// llvm/BinaryFormat/ELF.h.
constexpr uint16_t EM_MYISA = 0xfe00;

enum RelocationType {
  R_MYISA_NONE,
  R_MYISA_32,
  R_MYISA_PC32,
  R_MYISA_HI16,
  R_MYISA_LO16,
  R_MYISA_BRANCH16,
  R_MYISA_JUMP24,
};

class MyISAELFObjectWriter : public MCELFObjectTargetWriter {
public:
  explicit MyISAELFObjectWriter(uint8_t OSABI)
      : MCELFObjectTargetWriter(/*Is64Bit=*/false, OSABI, EM_MYISA,
                                /*HasRelocationAddend=*/true) {}

  unsigned getRelocType(const MCFixup &Fixup, const MCValue &Target,
                        bool IsPCRel) const override;
};

} // namespace

std::unique_ptr<MCObjectTargetWriter>
llvm::createMyISAELFObjectWriter(uint8_t OSABI) {
  return std::make_unique<MyISAELFObjectWriter>(OSABI);
}

unsigned MyISAELFObjectWriter::getRelocType(const MCFixup &Fixup,
                                            const MCValue &Target,
                                            bool IsPCRel) const {
  switch (Fixup.getKind()) {
  case FK_Data_4:
    return IsPCRel ? R_MYISA_PC32 : R_MYISA_32;
  case MyISA::fixup_myisa_hi16:
    return R_MYISA_HI16;
  case MyISA::fixup_myisa_lo16:
    return R_MYISA_LO16;
  case MyISA::fixup_myisa_branch16:
    return R_MYISA_BRANCH16;
  case MyISA::fixup_myisa_jump24:
    return R_MYISA_JUMP24;
  default:
    reportError(Fixup.getLoc(), "unsupported relocation type");
    return R_MYISA_NONE;
  }
}
