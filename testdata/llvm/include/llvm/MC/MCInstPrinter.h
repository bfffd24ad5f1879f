#ifndef LLVM_MC_MCINSTPRINTER_H
#define LLVM_MC_MCINSTPRINTER_H

#include "llvm/Support/raw_ostream.h"

namespace llvm {

class MCAsmInfo;
class MCInst;
class MCInstrInfo;
class MCRegister;
class MCRegisterInfo;
class MCSubtargetInfo;

class LLVM_ABI MCInstPrinter {
protected:
  const MCAsmInfo &MAI;
  const MCInstrInfo &MII;
  const MCRegisterInfo &MRI;

  void printAnnotation(raw_ostream &OS, StringRef Annot);

public:
  MCInstPrinter(const MCAsmInfo &mai, const MCInstrInfo &mii, const MCRegisterInfo &mri)
      : MAI(mai), MII(mii), MRI(mri) {}
  virtual ~MCInstPrinter();
  virtual std::pair<const char *, uint64_t> getMnemonic(const MCInst &MI) const = 0;
  virtual void printInst(const MCInst *MI, uint64_t Address, StringRef Annot, const MCSubtargetInfo &STI,
                         raw_ostream &OS) = 0;
  virtual void printRegName(raw_ostream &OS, MCRegister Reg);
};

} // namespace llvm

#endif
