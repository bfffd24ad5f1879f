#include "Targets/ARC.h"

namespace clang {
namespace targets {

std::unique_ptr<TargetInfo> AllocateTarget(const llvm::Triple &Triple, const TargetOptions &Opts) {
  switch (Triple.getArch()) {
  case llvm::Triple::arc:
    return std::make_unique<ARCTargetInfo>(Triple, Opts);

  default:
    return nullptr;
  }
}

} // namespace targets
} // namespace clang
