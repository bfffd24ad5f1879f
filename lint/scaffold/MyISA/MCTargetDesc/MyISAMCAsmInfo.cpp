// Sets what differs from the defaults of ELF.

#include "MyISAMCAsmInfo.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

MyISAMCAsmInfo::MyISAMCAsmInfo(const Triple &TT) {
  // These two must agree with the data layout.
  IsLittleEndian = true;
  CodePointerSize = 4;

  CommentString = "#";
  MinInstAlignment = 4;
  SupportsDebugInformation = true;
  UsesCFIWithoutEH = true;
}

void MyISAMCAsmInfo::printSpecifierExpr(raw_ostream &OS,
                                        const MCSpecifierExpr &Expr) const {
  OS << (Expr.getSpecifier() == MyISA::S_HI ? "%hi(" : "%lo(");
  printExpr(OS, *Expr.getSubExpr());
  OS << ')';
}
