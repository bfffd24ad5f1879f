// Prints an instruction as text.

#ifndef LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAINSTPRINTER_H
#define LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAINSTPRINTER_H

#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCRegister.h"

namespace llvm {

class MyISAInstPrinter : public MCInstPrinter {
public:
  MyISAInstPrinter(const MCAsmInfo &MAI, const MCInstrInfo &MII,
                   const MCRegisterInfo &MRI)
      : MCInstPrinter(MAI, MII, MRI) {}

  void printInst(const MCInst *MI, uint64_t Address, StringRef Annot,
                 const MCSubtargetInfo &STI, raw_ostream &OS) override;
  void printRegName(raw_ostream &OS, MCRegister Reg) override;

  // TableGen writes these three.
  std::pair<const char *, uint64_t>
  getMnemonic(const MCInst &MI) const override;
  void printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &OS);
  static const char *getRegisterName(MCRegister Reg);

private:
  // printInstruction calls the PrintMethod of each operand.
  void printOperand(const MCInst *MI, unsigned OpNo, raw_ostream &OS);
  void printMemOperand(const MCInst *MI, unsigned OpNo, raw_ostream &OS);
};

} // namespace llvm

#endif
