// The passes of the backend.

#ifndef LLVM_LIB_TARGET_MYISA_MYISA_H
#define LLVM_LIB_TARGET_MYISA_MYISA_H

#include "llvm/Support/CodeGen.h"

namespace llvm {

class FunctionPass;
class MyISATargetMachine;
class PassRegistry;

FunctionPass *createMyISAExpandPseudoPass();
FunctionPass *createMyISAISelDag(MyISATargetMachine &TM,
                                 CodeGenOptLevel OptLevel);

void initializeMyISAAsmPrinterPass(PassRegistry &);
void initializeMyISADAGToDAGISelLegacyPass(PassRegistry &);
void initializeMyISAExpandPseudoPass(PassRegistry &);

} // namespace llvm

#endif
