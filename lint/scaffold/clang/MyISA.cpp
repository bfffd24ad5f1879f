// The target's predefined macros and register names.

#include "MyISA.h"
#include "clang/Basic/MacroBuilder.h"

using namespace clang;
using namespace clang::targets;

void MyISATargetInfo::getTargetDefines(const LangOptions &Opts,
                                       MacroBuilder &Builder) const {
  Builder.defineMacro("__myisa__");
}

ArrayRef<const char *> MyISATargetInfo::getGCCRegNames() const {
  static const char *const Names[] = {"r0", "r1", "r2", "r3", "r4",  "r5",
                                      "r6", "r7", "r8", "r9", "r10", "r11",
                                      "at", "fp", "lr", "sp"};
  return Names;
}
