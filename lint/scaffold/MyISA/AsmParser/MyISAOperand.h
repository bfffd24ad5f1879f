// One parsed piece of an instruction. The generated matcher asks it what it is,
// then has it add itself to the MCInst: see the AsmOperandClass records.

#ifndef LLVM_LIB_TARGET_MYISA_ASMPARSER_MYISAOPERAND_H
#define LLVM_LIB_TARGET_MYISA_ASMPARSER_MYISAOPERAND_H

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCParser/MCParsedAsmOperand.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {

struct MyISAOperand : public MCParsedAsmOperand {
  enum KindTy { Mnemonic, Register, Immediate, Memory };

  KindTy Kind;
  SMLoc Loc;
  StringRef Text;               // Of a Mnemonic.
  MCRegister Reg;               // A Register, or the base of Memory.
  const MCExpr *Expr = nullptr; // An Immediate, or the offset of Memory.

  MyISAOperand(KindTy Kind, SMLoc Loc) : Kind(Kind), Loc(Loc) {}

  bool isToken() const override { return Kind == Mnemonic; }
  bool isReg() const override { return Kind == Register; }
  bool isImm() const override { return Kind == Immediate; }

  // The encoder cuts a number to its field, so these must check the range.
  bool isSImm16() const { return isImm() && isNumber() && isInt<16>(number()); }
  bool isUImm16() const {
    if (!isImm())
      return false;
    return isNumber() ? isUInt<16>(number()) : isa<MCSpecifierExpr>(Expr);
  }
  bool isBranchTarget() const {
    return isImm() && (!isNumber() || isShiftedInt<16, 2>(number()));
  }
  bool isJumpTarget() const {
    return isImm() && (!isNumber() || isShiftedInt<24, 2>(number()));
  }
  bool isMem() const override {
    return Kind == Memory && isNumber() && isInt<16>(number());
  }

  void addRegOperands(MCInst &Inst, unsigned N) const {
    Inst.addOperand(MCOperand::createReg(Reg));
  }
  void addImmOperands(MCInst &Inst, unsigned N) const {
    Inst.addOperand(isNumber() ? MCOperand::createImm(number())
                               : MCOperand::createExpr(Expr));
  }
  void addMemOperands(MCInst &Inst, unsigned N) const {
    addRegOperands(Inst, 1);
    addImmOperands(Inst, 1);
  }

  StringRef getToken() const { return Text; }
  MCRegister getReg() const override { return Reg; }
  SMLoc getStartLoc() const override { return Loc; }
  SMLoc getEndLoc() const override { return Loc; }

  // For llvm-mc -show-inst-operands.
  void print(raw_ostream &OS, const MCAsmInfo &MAI) const override {
    OS << Text;
    if (Reg)
      OS << "<register " << Reg.id() << '>';
    if (Expr)
      MAI.printExpr(OS, *Expr);
  }

private:
  // The parser has already folded arithmetic such as 2 * 4.
  bool isNumber() const { return isa<MCConstantExpr>(Expr); }
  int64_t number() const { return cast<MCConstantExpr>(Expr)->getValue(); }
};

} // namespace llvm

#endif
