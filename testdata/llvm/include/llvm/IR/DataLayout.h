#ifndef LLVM_IR_DATALAYOUT_H
#define LLVM_IR_DATALAYOUT_H

namespace llvm {

class DataLayout {
  struct PointerSpec {
    bool HasExternalState;
    std::string AddrSpaceName;
  };
  enum ManglingModeT { MM_None, MM_ELF, MM_GOFF, MM_XCOFF };

  ManglingModeT ManglingMode = MM_None;
  unsigned ProgramAddrSpace = 0;
  unsigned DefaultGlobalsAddrSpace = 0;
  MaybeAlign FunctionPtrAlign;

  Error parsePrimitiveSpec(StringRef Spec);

public:
  bool isLittleEndian() const { return true; }
  unsigned getPointerSizeInBits(unsigned AS = 0) const { return 0; }
};

} // namespace llvm

#endif
