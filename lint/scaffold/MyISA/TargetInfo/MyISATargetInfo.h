// The Target object, on which every other part of the backend registers itself.

#ifndef LLVM_LIB_TARGET_MYISA_TARGETINFO_MYISATARGETINFO_H
#define LLVM_LIB_TARGET_MYISA_TARGETINFO_MYISATARGETINFO_H

namespace llvm {

class Target;

Target &getTheMyISATarget();

} // namespace llvm

#endif
