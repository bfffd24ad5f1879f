#include "llvm/BinaryFormat/ELF.h"

#define ELF_RELOC(name, value) case ELF::name: return #name;

StringRef llvm::object::getELFRelocationTypeName(uint32_t Machine, uint32_t Type) {
  switch (Machine) {
  case ELF::EM_SMALL:
    switch (Type) {
#include "llvm/BinaryFormat/ELFRelocs/Small.def"
    default:
      break;
    }
    break;
  default:
    break;
  }
  return "Unknown";
}
