#ifndef LLVM_MC_MCELFOBJECTWRITER_H
#define LLVM_MC_MCELFOBJECTWRITER_H

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class MCFixup;
class MCValue;

class MCELFObjectTargetWriter : public MCObjectTargetWriter {
protected:
  MCELFObjectTargetWriter(bool Is64Bit_, uint8_t OSABI_, uint16_t EMachine_, bool HasRelocationAddend_,
                          uint8_t ABIVersion_ = 0);

public:
  Triple::ObjectFormatType getFormat() const override { return Triple::ELF; }
  static uint8_t getOSABI(Triple::OSType OSType) { return ELF::ELFOSABI_NONE; }
  virtual unsigned getRelocType(const MCFixup &Fixup, const MCValue &Target, bool IsPCRel) const = 0;
  virtual bool needsRelocateWithSymbol(const MCValue &, unsigned Type) const { return false; }
};

} // namespace llvm

#endif
