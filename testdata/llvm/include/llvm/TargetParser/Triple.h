#ifndef LLVM_TARGETPARSER_TRIPLE_H
#define LLVM_TARGETPARSER_TRIPLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {

class Triple {
public:
  enum ArchType {
    UnknownArch,

    arm,     // ARM, little-endian
    armeb,   // ARM, big-endian
    arc,     // ARC
    avr,     // AVR
    demo,    // Demo
    msp430,  // MSP430
    myisa,   // MyISA
    riscv32, // RISC-V, 32-bit
    riscv64, // RISC-V, 64-bit
    sparc,   // Sparc
    x86,     // X86, 32-bit
    x86_64,  // X86, 64-bit
    kalimba, // Kalimba, which has no backend
    lanai,   // Lanai
    LastArchType = lanai
  };
  enum OSType { UnknownOS, Linux, Win32 };
  enum ObjectFormatType { UnknownObjectFormat, COFF, ELF };

  LLVM_ABI explicit Triple(std::string &&Str);

  ArchType getArch() const { return Arch; }
  OSType getOS() const { return OS; }
  LLVM_ABI void setArch(ArchType Kind);
  LLVM_ABI void setArchName(StringRef Str);

  bool isARM() const { return getArch() == Triple::arm || getArch() == Triple::armeb; }
  bool isRISCV() const { return getArch() == Triple::riscv32 || getArch() == Triple::riscv64; }
  bool isX86() const { return getArch() == Triple::x86 || getArch() == Triple::x86_64; }
  bool isOSBinFormatCOFF() const { return ObjectFormat == Triple::COFF; }
  bool isOSBinFormatELF() const { return ObjectFormat == Triple::ELF; }

  LLVM_ABI bool isArch32Bit() const;
  LLVM_ABI bool isArch64Bit() const;
  LLVM_ABI bool isLittleEndian() const;
  LLVM_ABI Triple get32BitArchVariant() const;
  LLVM_ABI Triple get64BitArchVariant() const;
  LLVM_ABI Triple getBigEndianArchVariant() const;
  LLVM_ABI Triple getLittleEndianArchVariant() const;
  LLVM_ABI ExceptionHandling getDefaultExceptionHandling() const;
  LLVM_ABI std::string computeDataLayout(StringRef ABIName = "") const;

  LLVM_ABI static unsigned getArchPointerBitWidth(llvm::Triple::ArchType Arch);
  LLVM_ABI static StringRef getArchTypeName(ArchType Kind);
  LLVM_ABI static StringRef getArchTypePrefix(ArchType Kind);
  LLVM_ABI static ArchType getArchTypeForLLVMName(StringRef Str);

private:
  std::string Data;
  ArchType Arch{};
  OSType OS{};
  ObjectFormatType ObjectFormat{};
};

} // namespace llvm

#endif
