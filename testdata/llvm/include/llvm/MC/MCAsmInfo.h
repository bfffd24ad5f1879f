#ifndef LLVM_MC_MCASMINFO_H
#define LLVM_MC_MCASMINFO_H

#include "llvm/ADT/StringRef.h"
#include "llvm/MC/MCTargetOptions.h"

namespace llvm {

class MCCFIInstruction;
class MCExpr;
class MCSpecifierExpr;
class raw_ostream;

class LLVM_ABI MCAsmInfo {
protected:
  unsigned CodePointerSize = 4;
  unsigned CalleeSaveStackSlotSize = 4;
  bool IsLittleEndian = true;
  unsigned MinInstAlignment = 1;
  StringRef CommentString = "#";
  bool SupportsDebugInformation = false;
  ExceptionHandling ExceptionsType = ExceptionHandling::None;
  bool UsesCFIWithoutEH = false;

public:
  explicit MCAsmInfo();
  virtual ~MCAsmInfo();
  ExceptionHandling getExceptionHandlingType() const { return ExceptionsType; }
  void addInitialFrameState(const MCCFIInstruction &Inst);
  void printExpr(raw_ostream &, const MCExpr &) const;
  virtual void printSpecifierExpr(raw_ostream &, const MCSpecifierExpr &) const {
    llvm_unreachable("Need to implement hook if target uses MCSpecifierExpr");
  }
};

} // namespace llvm

#endif
