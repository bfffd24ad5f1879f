#ifndef LLVM_CODEGEN_LIBCALLLOWERINGINFO_H
#define LLVM_CODEGEN_LIBCALLLOWERINGINFO_H

#include "llvm/Support/Compiler.h"

namespace llvm {

namespace RTLIB {
enum Libcall { SDIV_I32, UREM_I32, UNKNOWN_LIBCALL };
enum LibcallImpl { Unsupported, impl___divsi3, impl___umodsi3 };
} // namespace RTLIB

class LibcallLoweringInfo {
public:
  void setLibcallImpl(RTLIB::Libcall Call, RTLIB::LibcallImpl Impl) {}
};

} // namespace llvm

#endif
