#ifndef LLVM_MC_MCOBJECTWRITER_H
#define LLVM_MC_MCOBJECTWRITER_H

#include "llvm/Support/SMLoc.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class MCObjectTargetWriter {
public:
  virtual ~MCObjectTargetWriter() = default;
  virtual Triple::ObjectFormatType getFormat() const = 0;

protected:
  LLVM_ABI void reportError(SMLoc L, const Twine &Msg) const;
};

} // namespace llvm

#endif
