#ifndef LLVM_PASSSUPPORT_H
#define LLVM_PASSSUPPORT_H

#include "llvm/PassRegistry.h"

namespace llvm {

#define INITIALIZE_PASS_BEGIN(passName, arg, name, cfg, analysis)              \
  static void initialize##passName##PassOnce(PassRegistry &Registry) {

#define INITIALIZE_PASS_DEPENDENCY(depName) initialize##depName##Pass(Registry);

#define INITIALIZE_PASS_END(passName, arg, name, cfg, analysis)                \
  }                                                                            \
  void llvm::initialize##passName##Pass(PassRegistry &Registry) {              \
    initialize##passName##PassOnce(Registry);                                  \
  }

#define INITIALIZE_PASS(passName, arg, name, cfg, analysis)                    \
  INITIALIZE_PASS_BEGIN(passName, arg, name, cfg, analysis)                    \
  INITIALIZE_PASS_END(passName, arg, name, cfg, analysis)

} // namespace llvm

#endif
