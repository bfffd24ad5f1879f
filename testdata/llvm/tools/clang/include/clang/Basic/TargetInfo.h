#ifndef LLVM_CLANG_BASIC_TARGETINFO_H
#define LLVM_CLANG_BASIC_TARGETINFO_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/TargetParser/Triple.h"

namespace clang {

using llvm::ArrayRef;

class LangOptions;
class MacroBuilder;
class TargetOptions;

namespace Builtin {
struct InfosShard {};
} // namespace Builtin

template <class Derived> class RefCountedBase {};

class TargetInfo : public RefCountedBase<TargetInfo> {
protected:
  bool BigEndian;
  unsigned char PointerWidth, PointerAlign, IntWidth, IntAlign, LongWidth, LongAlign;
  unsigned char LongLongWidth, LongLongAlign, DoubleWidth, DoubleAlign;

  TargetInfo(const llvm::Triple &T);
  void resetDataLayout();

public:
  struct ConstraintInfo {};
  struct GCCRegAlias {};
  enum BuiltinVaListKind { CharPtrBuiltinVaList, VoidPtrBuiltinVaList };

  virtual ~TargetInfo();
  virtual void getTargetDefines(const LangOptions &Opts, MacroBuilder &Builder) const = 0;
  virtual llvm::SmallVector<Builtin::InfosShard> getTargetBuiltins() const = 0;
  virtual BuiltinVaListKind getBuiltinVaListKind() const = 0;
  virtual bool validateAsmConstraint(const char *&Name, TargetInfo::ConstraintInfo &Info) const = 0;
  virtual std::string_view getClobbers() const = 0;
  virtual bool hasBitIntType() const { return false; }

protected:
  virtual ArrayRef<const char *> getGCCRegNames() const = 0;
  virtual ArrayRef<GCCRegAlias> getGCCRegAliases() const = 0;
};

} // namespace clang

#endif
