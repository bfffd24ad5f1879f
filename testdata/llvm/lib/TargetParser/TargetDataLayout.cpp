#include "llvm/Support/ErrorHandling.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

static std::string computeRISCVDataLayout(const Triple &TT) {
  return TT.isArch64Bit() ? "e-m:e-p:64:64-n32:64" : "e-m:e-p:32:32-n32";
}

static std::string computeLanaiDataLayout() {
  return "E"
         "-m:e"
         "-p:32:32"
         "-n32";
}

std::string Triple::computeDataLayout(StringRef ABIName) const {
  switch (getArch()) {
  case Triple::arc:
  case Triple::arm:
  case Triple::demo:
  case Triple::x86:
    return "e-m:e-p:32:32-n32";
  case Triple::armeb:
  case Triple::sparc:
    return "E-m:e-p:32:32-n32";
  case Triple::avr:
  case Triple::msp430:
    return "e-p:16:16-n8:16";
  case Triple::myisa:
    return "e-m:e-p:32:32-i64:32-f64:32-a:0:32-n32-S32";
  case Triple::riscv32:
  case Triple::riscv64:
    return computeRISCVDataLayout(*this);
  case Triple::x86_64:
    return "e-m:e-n8:16:32:64";
  case Triple::lanai:
    return computeLanaiDataLayout();

  case Triple::kalimba:
  case Triple::UnknownArch:
    return "";
  }
  llvm_unreachable("Invalid arch");
}
