#ifndef LLVM_ADT_STRINGREF_H
#define LLVM_ADT_STRINGREF_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class StringRef {
public:
  bool empty() const;
  size_t size() const;
  std::string str() const;
  bool starts_with(StringRef Prefix) const;
};

} // namespace llvm

#endif
