#include "clang/Basic/TargetInfo.h"

using namespace clang;

TargetInfo::TargetInfo(const llvm::Triple &T) {
  BigEndian = !T.isLittleEndian();
  PointerWidth = PointerAlign = 32;
  IntWidth = IntAlign = 32;
  LongWidth = LongAlign = 32;
  LongLongWidth = LongLongAlign = 64;
  DoubleWidth = 64;
  DoubleAlign = 64;
}

void TargetInfo::resetDataLayout() {}
