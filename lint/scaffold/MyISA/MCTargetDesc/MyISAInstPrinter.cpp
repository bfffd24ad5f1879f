// Prints operands. The rest comes from each instruction's AsmString.

#include "MyISAInstPrinter.h"
#include "MyISAMCTargetDesc.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

#include "MyISAGenAsmWriter.inc"

void MyISAInstPrinter::printInst(const MCInst *MI, uint64_t Address,
                                 StringRef Annot, const MCSubtargetInfo &STI,
                                 raw_ostream &OS) {
  printInstruction(MI, Address, OS);
  printAnnotation(OS, Annot);
}

void MyISAInstPrinter::printRegName(raw_ostream &OS, MCRegister Reg) {
  OS << getRegisterName(Reg);
}

void MyISAInstPrinter::printOperand(const MCInst *MI, unsigned OpNo,
                                    raw_ostream &OS) {
  const MCOperand &Op = MI->getOperand(OpNo);
  if (Op.isReg())
    printRegName(OS, Op.getReg());
  else if (Op.isImm())
    OS << Op.getImm();
  else
    MAI.printExpr(OS, *Op.getExpr());
}

void MyISAInstPrinter::printMemOperand(const MCInst *MI, unsigned OpNo,
                                       raw_ostream &OS) {
  OS << '[';
  printOperand(MI, OpNo, OS);
  OS << " + ";
  printOperand(MI, OpNo + 1, OS);
  OS << ']';
}
