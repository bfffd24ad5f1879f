#ifndef LLVM_IR_DEBUGLOC_H
#define LLVM_IR_DEBUGLOC_H

namespace llvm {

class DebugLoc {};

} // namespace llvm

#endif
