#ifndef LLVM_MC_MCPARSER_MCPARSEDASMOPERAND_H
#define LLVM_MC_MCPARSER_MCPARSEDASMOPERAND_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SMLoc.h"

namespace llvm {

class MCAsmInfo;
class MCRegister;
class raw_ostream;

class LLVM_ABI MCParsedAsmOperand {
public:
  virtual ~MCParsedAsmOperand() = default;
  virtual bool isToken() const = 0;
  virtual bool isImm() const = 0;
  virtual bool isReg() const = 0;
  virtual MCRegister getReg() const = 0;
  virtual bool isMem() const = 0;
  virtual SMLoc getStartLoc() const = 0;
  virtual SMLoc getEndLoc() const = 0;
  virtual void print(raw_ostream &, const MCAsmInfo &) const = 0;
};

} // namespace llvm

#endif
