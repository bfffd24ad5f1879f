#include "llvm/TargetParser/Triple.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

StringRef Triple::getArchTypeName(ArchType Kind) {
  switch (Kind) {
  case UnknownArch: return "unknown";

  case arc:         return "arc";
  case arm:         return "arm";
  case armeb:       return "armeb";
  case avr:         return "avr";
  case demo:        return "demo";
  case kalimba:     return "kalimba";
  case lanai:       return "lanai";
  case msp430:      return "msp430";
  case myisa:       return "myisa";
  case riscv32:     return "riscv32";
  case riscv64:     return "riscv64";
  case sparc:       return "sparc";
  case x86:         return "i386";
  case x86_64:      return "x86_64";
  }

  llvm_unreachable("Invalid ArchType!");
}

StringRef Triple::getArchTypePrefix(ArchType Kind) {
  switch (Kind) {
  default:
    return StringRef();

  case arc:         return "arc";

  case arm:
  case armeb:       return "arm";

  case avr:         return "avr";
  case demo:        return "demo";
  case kalimba:     return "kalimba";
  case lanai:       return "lanai";

  case myisa:       return "myisa"; // The prefix of its intrinsics.

  case riscv32:
  case riscv64:     return "riscv";

  case sparc:       return "sparc";

  case x86:
  case x86_64:      return "x86";
  }
}

Triple::ArchType Triple::getArchTypeForLLVMName(StringRef Name) {
  return StringSwitch<Triple::ArchType>(Name)
      .Case("arc", arc)
      .Case("arm", arm)
      .Case("armeb", armeb)
      .Case("avr", avr)
      .Case("demo", demo)
      .Case("kalimba", kalimba)
      .Case("lanai", lanai)
      .Case("msp430", msp430)
      .Case("myisa", myisa)
      .Case("riscv32", riscv32)
      .Case("riscv64", riscv64)
      .Case("sparc", sparc)
      .Case("x86", x86)
      .Case("x86-64", x86_64)
      .Default(UnknownArch);
}

static Triple::ArchType parseARMArch(StringRef ArchName) {
  return ArchName.ends_with("eb") ? Triple::armeb : Triple::arm;
}

static Triple::ArchType parseArch(StringRef ArchName) {
  auto AT = StringSwitch<Triple::ArchType>(ArchName)
                .Cases({"i386", "i686"}, Triple::x86)
                .Cases({"amd64", "x86_64"}, Triple::x86_64)
                .Case("arc", Triple::arc)
                .Case("avr", Triple::avr)
                .Case("demo", Triple::demo)
                .Case("msp430", Triple::msp430)
                .Case("myisa", Triple::myisa)
                .Case("riscv32", Triple::riscv32)
                .Case("riscv64", Triple::riscv64)
                .Case("sparc", Triple::sparc)
                .StartsWith("kalimba", Triple::kalimba)
                .Case("lanai", Triple::lanai)
                .Default(Triple::UnknownArch);

  if (AT == Triple::UnknownArch && ArchName.starts_with("arm"))
    return parseARMArch(ArchName);
  return AT;
}

static Triple::ObjectFormatType getDefaultFormat(const Triple &T) {
  switch (T.getArch()) {
  case Triple::UnknownArch:
  case Triple::arm:
  case Triple::x86:
  case Triple::x86_64:
    switch (T.getOS()) {
    case Triple::Win32:
      return Triple::COFF;
    default:
      return Triple::ELF;
    }
  case Triple::arc:
  case Triple::armeb:
  case Triple::avr:
  case Triple::demo:
  case Triple::kalimba:
  case Triple::lanai:
  case Triple::msp430:
  case Triple::myisa:
  case Triple::riscv32:
  case Triple::riscv64:
  case Triple::sparc:
    return Triple::ELF;
  }
  llvm_unreachable("unknown architecture");
}

Triple::Triple(std::string &&Str) : Data(std::move(Str)) {
  Arch = parseArch(StringRef(Data).split('-').first);
  ObjectFormat = getDefaultFormat(*this);
}

void Triple::setArch(ArchType Kind) { setArchName(getArchTypeName(Kind)); }

unsigned Triple::getArchPointerBitWidth(llvm::Triple::ArchType Arch) {
  switch (Arch) {
  case llvm::Triple::UnknownArch:
    return 0;

  case llvm::Triple::avr:
  case llvm::Triple::msp430:
    return 16;

  case llvm::Triple::arc:
  case llvm::Triple::arm:
  case llvm::Triple::armeb:
  case llvm::Triple::kalimba:
  case llvm::Triple::lanai:
  case llvm::Triple::myisa:
  case llvm::Triple::riscv32:
  case llvm::Triple::sparc:
  case llvm::Triple::x86:
    return 32;

  case llvm::Triple::riscv64:
  case llvm::Triple::x86_64:
    return 64;
  }
  llvm_unreachable("Invalid architecture value");
}

bool Triple::isArch64Bit() const {
  return getArchPointerBitWidth(getArch()) == 64;
}

bool Triple::isArch32Bit() const {
  return getArchPointerBitWidth(getArch()) == 32;
}

Triple Triple::get32BitArchVariant() const {
  Triple T(*this);
  switch (getArch()) {
  case Triple::UnknownArch:
  case Triple::avr:
  case Triple::msp430:
    T.setArch(UnknownArch);
    break;

  case Triple::arc:
  case Triple::arm:
  case Triple::armeb:
  case Triple::demo:
  case Triple::kalimba:
  case Triple::lanai:
  case Triple::myisa:
  case Triple::riscv32:
  case Triple::sparc:
  case Triple::x86:
    // Already 32-bit.
    break;

  case Triple::riscv64: T.setArch(Triple::riscv32); break;
  case Triple::x86_64:  T.setArch(Triple::x86);     break;
  }
  return T;
}

Triple Triple::get64BitArchVariant() const {
  Triple T(*this);
  switch (getArch()) {
  case Triple::UnknownArch:
  case Triple::arc:
  case Triple::arm:
  case Triple::armeb:
  case Triple::avr:
  case Triple::demo:
  case Triple::kalimba:
  case Triple::lanai:
  case Triple::msp430:
  case Triple::myisa:
  case Triple::sparc:
    T.setArch(UnknownArch);
    break;

  case Triple::riscv64:
  case Triple::x86_64:
    // Already 64-bit.
    break;

  case Triple::riscv32: T.setArch(Triple::riscv64); break;
  case Triple::x86:     T.setArch(Triple::x86_64);  break;
  }
  return T;
}

Triple Triple::getBigEndianArchVariant() const {
  Triple T(*this);
  if (!isLittleEndian())
    return T;
  switch (getArch()) {
  case Triple::UnknownArch:
  case Triple::avr:
  case Triple::demo:
  case Triple::kalimba:
  case Triple::msp430:
  case Triple::myisa:
  case Triple::riscv32:
  case Triple::riscv64:
  case Triple::x86:
  case Triple::x86_64:
    T.setArch(UnknownArch);
    break;

  case Triple::arm: T.setArch(Triple::armeb); break;
  default:
    llvm_unreachable("getBigEndianArchVariant: unknown triple.");
  }
  return T;
}

Triple Triple::getLittleEndianArchVariant() const {
  Triple T(*this);
  if (isLittleEndian())
    return T;
  switch (getArch()) {
  case Triple::UnknownArch:
  case Triple::lanai:
  case Triple::sparc:
    T.setArch(UnknownArch);
    break;

  case Triple::armeb: T.setArch(Triple::arm); break;
  default:
    llvm_unreachable("getLittleEndianArchVariant: unknown triple.");
  }
  return T;
}

bool Triple::isLittleEndian() const {
  switch (getArch()) {
  case Triple::arm:
  case Triple::avr:
  case Triple::demo:
  case Triple::kalimba:
  case Triple::msp430:
  case Triple::myisa:
  case Triple::riscv32:
  case Triple::riscv64:
  case Triple::x86:
  case Triple::x86_64:
    return true;
  default:
    return false;
  }
}

ExceptionHandling Triple::getDefaultExceptionHandling() const {
  if (isOSBinFormatCOFF())
    return ExceptionHandling::WinEH;

  if (isARM())
    return ExceptionHandling::ARM;

  if (isX86() || isRISCV())
    return ExceptionHandling::DwarfCFI;

  switch (getArch()) {
  case Triple::arc:
  case Triple::lanai:
  case Triple::msp430:
  case Triple::sparc:
    return ExceptionHandling::DwarfCFI;
  default:
    break;
  }

  return ExceptionHandling::None;
}
