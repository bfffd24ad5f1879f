// What C needs to know of the target: its types, macros and inline assembly.

#ifndef LLVM_CLANG_LIB_BASIC_TARGETS_MYISA_H
#define LLVM_CLANG_LIB_BASIC_TARGETS_MYISA_H

#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/Compiler.h"
#include "llvm/TargetParser/Triple.h"

namespace clang {
namespace targets {

class LLVM_LIBRARY_VISIBILITY MyISATargetInfo : public TargetInfo {
public:
  MyISATargetInfo(const llvm::Triple &Triple, const TargetOptions &)
      : TargetInfo(Triple) {
    // These must agree with the data layout, which aligns nothing past a word.
    LongLongAlign = 32;
    DoubleAlign = 32;
    LongDoubleAlign = 32;
    SuitableAlign = 32;
    DefaultAlignForAttributeAligned = 32;
    resetDataLayout();
  }

  void getTargetDefines(const LangOptions &Opts,
                        MacroBuilder &Builder) const override;

  llvm::SmallVector<Builtin::InfosShard> getTargetBuiltins() const override {
    return {};
  }

  BuiltinVaListKind getBuiltinVaListKind() const override {
    return TargetInfo::VoidPtrBuiltinVaList;
  }

  // The registers that inline assembly may name.
  ArrayRef<const char *> getGCCRegNames() const override;
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

  // Clang itself knows "r", "m" and "i", and the target adds no constraint.
  bool validateAsmConstraint(const char *&Name,
                             ConstraintInfo &Info) const override {
    return false;
  }

  std::string_view getClobbers() const override { return ""; }
};

} // namespace targets
} // namespace clang

#endif
