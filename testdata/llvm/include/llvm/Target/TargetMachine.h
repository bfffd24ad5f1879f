#ifndef LLVM_TARGET_TARGETMACHINE_H
#define LLVM_TARGET_TARGETMACHINE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Target/TargetOptions.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class Function;
class MCAsmInfo;
class MCInstrInfo;
class MCRegisterInfo;
class MCSubtargetInfo;
class Target;
class TargetLoweringObjectFile;
class TargetPassConfig;
class TargetSubtargetInfo;
class TargetTransformInfo;
struct MachineFunctionInfo;

namespace legacy {
class PassManagerBase;
} // namespace legacy
using legacy::PassManagerBase;

class LLVM_ABI TargetMachine {
protected:
  TargetMachine(const Target &T, StringRef DataLayoutString, const Triple &TargetTriple, StringRef CPU,
                StringRef FS, const TargetOptions &Options);

  const Target &TheTarget;
  Triple TargetTriple;
  std::string TargetCPU;
  std::string TargetFS;
  std::unique_ptr<const MCAsmInfo> AsmInfo;
  std::unique_ptr<const MCRegisterInfo> MRI;
  std::unique_ptr<const MCInstrInfo> MII;
  std::unique_ptr<const MCSubtargetInfo> STI;

public:
  TargetOptions Options;

  virtual ~TargetMachine();
  const Triple &getTargetTriple() const { return TargetTriple; }
  Reloc::Model getRelocationModel() const;
  bool isPositionIndependent() const;
  void setGlobalISel(bool Enable);

  virtual const TargetSubtargetInfo *getSubtargetImpl(const Function &) const { return nullptr; }
  virtual TargetLoweringObjectFile *getObjFileLowering() const { return nullptr; }
  virtual MachineFunctionInfo *createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &F,
                                                         const TargetSubtargetInfo *STI) const {
    return nullptr;
  }
  virtual TargetTransformInfo getTargetTransformInfo(const Function &F) const;
  virtual TargetPassConfig *createPassConfig(PassManagerBase &PM) { return nullptr; }
};

} // namespace llvm

#endif
