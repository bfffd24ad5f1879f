#ifndef LLVM_PASS_H
#define LLVM_PASS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/PassSupport.h"

namespace llvm {

class Function;

class LLVM_ABI Pass {
public:
  virtual ~Pass();
  virtual StringRef getPassName() const;
};

class LLVM_ABI ImmutablePass : public Pass {};

class LLVM_ABI FunctionPass : public Pass {
public:
  explicit FunctionPass(char &ID) {}
  virtual bool runOnFunction(Function &F) = 0;
};

} // namespace llvm

#endif
