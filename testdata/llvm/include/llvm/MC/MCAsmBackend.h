#ifndef LLVM_MC_MCASMBACKEND_H
#define LLVM_MC_MCASMBACKEND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/MC/MCFixup.h"

namespace llvm {

class MCAssembler;
class MCContext;
class MCFragment;
class MCInst;
class MCObjectTargetWriter;
class MCSubtargetInfo;
class MCValue;
class raw_ostream;

struct MCFixupKindInfo {
  const char *Name;
  uint8_t TargetOffset;
  uint8_t TargetSize;
  unsigned Flags;
};

class LLVM_ABI MCAsmBackend {
protected:
  MCAsmBackend(llvm::endianness Endian) : Endian(Endian) {}

public:
  const llvm::endianness Endian;

  virtual ~MCAsmBackend();
  MCContext &getContext() const;
  void maybeAddReloc(const MCFragment &, const MCFixup &, const MCValue &, uint64_t &Value, bool IsResolved);

  virtual std::unique_ptr<MCObjectTargetWriter> createObjectTargetWriter() const = 0;
  virtual MCFixupKindInfo getFixupKindInfo(MCFixupKind Kind) const;
  virtual void applyFixup(const MCFragment &, const MCFixup &, const MCValue &Target, uint8_t *Data,
                          uint64_t Value, bool IsResolved) = 0;
  virtual bool fixupNeedsRelaxation(const MCFixup &Fixup, uint64_t Value) const {
    llvm_unreachable("Needed if mayNeedRelaxation may return true");
  }
  virtual bool writeNopData(raw_ostream &OS, uint64_t Count, const MCSubtargetInfo *STI) const = 0;
};

} // namespace llvm

#endif
