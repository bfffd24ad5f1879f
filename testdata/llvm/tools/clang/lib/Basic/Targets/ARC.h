#include "clang/Basic/TargetInfo.h"

namespace clang {
namespace targets {
class ARCTargetInfo : public TargetInfo {};
} // namespace targets
} // namespace clang
