// The syntax of the assembly language, instructions aside.

#ifndef LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAMCASMINFO_H
#define LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAMCASMINFO_H

#include "llvm/MC/MCAsmInfoELF.h"

namespace llvm {

class Triple;

namespace MyISA {
/// The part of an address that an operand takes: all of it, %hi or %lo.
enum Specifier { S_None, S_HI, S_LO };
} // namespace MyISA

class MyISAMCAsmInfo : public MCAsmInfoELF {
public:
  explicit MyISAMCAsmInfo(const Triple &TT);

  void printSpecifierExpr(raw_ostream &OS,
                          const MCSpecifierExpr &Expr) const override;
};

} // namespace llvm

#endif
