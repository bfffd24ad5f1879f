#ifndef LLVM_OBJECT_ELFOBJECTFILE_H
#define LLVM_OBJECT_ELFOBJECTFILE_H

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
namespace object {

template <class ELFT> class ELFObjectFile {
  StringRef getFileFormatName() const;
  Triple::ArchType getArch() const;
};

template <class ELFT>
StringRef ELFObjectFile<ELFT>::getFileFormatName() const {
  switch (fileClass()) {
  case ELF::ELFCLASS32:
    switch (machine()) {
    case ELF::EM_SMALL:
      return "elf32-small";
    default:
      return "elf32-unknown";
    }
  case ELF::ELFCLASS64:
    switch (machine()) {
    case ELF::EM_LARGE:
      return "elf64-large";
    default:
      return "elf64-unknown";
    }
  }
}

template <class ELFT> Triple::ArchType ELFObjectFile<ELFT>::getArch() const {
  switch (machine()) {
  case ELF::EM_LARGE:
    return Triple::x86_64;
  case ELF::EM_SMALL:
    return Triple::arc;
  default:
    return Triple::UnknownArch;
  }
}

} // namespace object
} // namespace llvm

#endif
