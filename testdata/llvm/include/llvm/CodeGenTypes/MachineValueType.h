#ifndef LLVM_CODEGENTYPES_MACHINEVALUETYPE_H
#define LLVM_CODEGENTYPES_MACHINEVALUETYPE_H

#include "llvm/Support/Compiler.h"

namespace llvm {

class MVT {
public:
  enum SimpleValueType : uint16_t { Other, i1, i8, i16, i32, i64, f32, f64, Glue, Untyped, iPTR };

  static auto integer_valuetypes();
};

} // namespace llvm

#endif
