#ifndef LLVM_MC_TARGETREGISTRY_H
#define LLVM_MC_TARGETREGISTRY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {

class AsmPrinter;
class MCAsmBackend;
class MCAsmInfo;
class MCAsmParser;
class MCCodeEmitter;
class MCContext;
class MCDisassembler;
class MCInstPrinter;
class MCInstrAnalysis;
class MCInstrInfo;
class MCObjectWriter;
class MCRegisterInfo;
class MCStreamer;
class MCSubtargetInfo;
class MCTargetAsmParser;
class MCTargetOptions;
class MCTargetStreamer;
class TargetMachine;
class TargetOptions;
class formatted_raw_ostream;

class Target {
public:
  using ArchMatchFnTy = bool (*)(Triple::ArchType Arch);
  using MCAsmInfoCtorFnTy = MCAsmInfo *(*)(const MCRegisterInfo &MRI, const Triple &TT,
                                           const MCTargetOptions &Options);
  using MCInstrInfoCtorFnTy = MCInstrInfo *(*)();
  using MCInstrAnalysisCtorFnTy = MCInstrAnalysis *(*)(const MCInstrInfo *Info);
  using MCRegInfoCtorFnTy = MCRegisterInfo *(*)(const Triple &TT);
  using MCSubtargetInfoCtorFnTy = MCSubtargetInfo *(*)(const Triple &TT, StringRef CPU, StringRef Features);
  using TargetMachineCtorTy = TargetMachine *(*)(const Target &T, const Triple &TT, StringRef CPU,
      StringRef Features, const TargetOptions &Options, std::optional<Reloc::Model> RM,
      std::optional<CodeModel::Model> CM, CodeGenOptLevel OL, bool JIT);
  using MCAsmBackendCtorTy = MCAsmBackend *(*)(const Target &T, const MCSubtargetInfo &STI,
      const MCRegisterInfo &MRI, const MCTargetOptions &Options);
  using MCAsmParserCtorTy = MCTargetAsmParser *(*)(const MCSubtargetInfo &STI, MCAsmParser &P,
      const MCInstrInfo &MII, const MCTargetOptions &Options);
  using AsmPrinterCtorTy = AsmPrinter *(*)(TargetMachine &TM, std::unique_ptr<MCStreamer> &&Streamer);
  using MCDisassemblerCtorTy = MCDisassembler *(*)(const Target &T, const MCSubtargetInfo &STI, MCContext &Ctx);
  using MCInstPrinterCtorTy = MCInstPrinter *(*)(const Triple &T, unsigned SyntaxVariant,
      const MCAsmInfo &MAI, const MCInstrInfo &MII, const MCRegisterInfo &MRI);
  using MCCodeEmitterCtorTy = MCCodeEmitter *(*)(const MCInstrInfo &II, MCContext &Ctx);
  using ELFStreamerCtorTy = MCStreamer *(*)(const Triple &T, MCContext &Ctx, std::unique_ptr<MCAsmBackend> &&TAB,
      std::unique_ptr<MCObjectWriter> &&OW, std::unique_ptr<MCCodeEmitter> &&Emitter);
  using NullTargetStreamerCtorTy = MCTargetStreamer *(*)(MCStreamer &S);
  using AsmTargetStreamerCtorTy = MCTargetStreamer *(*)(MCStreamer &S, formatted_raw_ostream &OS,
      MCInstPrinter *InstPrint);
  using ObjectTargetStreamerCtorTy = MCTargetStreamer *(*)(MCStreamer &S, const MCSubtargetInfo &STI);
};

struct TargetRegistry {
  LLVM_ABI static void RegisterTarget(Target &T, const char *Name, const char *ShortDesc, const char *BackendName,
                                      Target::ArchMatchFnTy ArchMatchFn, bool HasJIT = false);
  static void RegisterMCAsmInfo(Target &T, Target::MCAsmInfoCtorFnTy Fn) {}
  static void RegisterMCInstrInfo(Target &T, Target::MCInstrInfoCtorFnTy Fn) {}
  static void RegisterMCInstrAnalysis(Target &T, Target::MCInstrAnalysisCtorFnTy Fn) {}
  static void RegisterMCRegInfo(Target &T, Target::MCRegInfoCtorFnTy Fn) {}
  static void RegisterMCSubtargetInfo(Target &T, Target::MCSubtargetInfoCtorFnTy Fn) {}
  static void RegisterTargetMachine(Target &T, Target::TargetMachineCtorTy Fn) {}
  static void RegisterMCAsmBackend(Target &T, Target::MCAsmBackendCtorTy Fn) {}
  static void RegisterMCAsmParser(Target &T, Target::MCAsmParserCtorTy Fn) {}
  static void RegisterAsmPrinter(Target &T, Target::AsmPrinterCtorTy Fn) {}
  static void RegisterMCDisassembler(Target &T, Target::MCDisassemblerCtorTy Fn) {}
  static void RegisterMCInstPrinter(Target &T, Target::MCInstPrinterCtorTy Fn) {}
  static void RegisterMCCodeEmitter(Target &T, Target::MCCodeEmitterCtorTy Fn) {}
  static void RegisterELFStreamer(Target &T, Target::ELFStreamerCtorTy Fn) {}
  static void RegisterNullTargetStreamer(Target &T, Target::NullTargetStreamerCtorTy Fn) {}
  static void RegisterAsmTargetStreamer(Target &T, Target::AsmTargetStreamerCtorTy Fn) {}
  static void RegisterObjectTargetStreamer(Target &T, Target::ObjectTargetStreamerCtorTy Fn) {}
};

template <Triple::ArchType TargetArchType = Triple::UnknownArch, bool HasJIT = false>
struct RegisterTarget {
  RegisterTarget(Target &T, const char *Name, const char *Desc, const char *BackendName) {
    TargetRegistry::RegisterTarget(T, Name, Desc, BackendName, &getArchMatch, HasJIT);
  }
  static bool getArchMatch(Triple::ArchType Arch) { return Arch == TargetArchType; }
};

template <class Impl> struct RegisterMCAsmInfo {
  RegisterMCAsmInfo(Target &T) { TargetRegistry::RegisterMCAsmInfo(T, &Allocator); }
};

struct RegisterMCAsmInfoFn {
  RegisterMCAsmInfoFn(Target &T, Target::MCAsmInfoCtorFnTy Fn) {
    TargetRegistry::RegisterMCAsmInfo(T, Fn);
  }
};

template <class Impl> struct RegisterMCInstrInfo {
  RegisterMCInstrInfo(Target &T) { TargetRegistry::RegisterMCInstrInfo(T, &Allocator); }
};

struct RegisterMCInstrInfoFn {
  RegisterMCInstrInfoFn(Target &T, Target::MCInstrInfoCtorFnTy Fn) {
    TargetRegistry::RegisterMCInstrInfo(T, Fn);
  }
};

template <class Impl> struct RegisterMCInstrAnalysis {
  RegisterMCInstrAnalysis(Target &T) { TargetRegistry::RegisterMCInstrAnalysis(T, &Allocator); }
};

struct RegisterMCInstrAnalysisFn {
  RegisterMCInstrAnalysisFn(Target &T, Target::MCInstrAnalysisCtorFnTy Fn) {
    TargetRegistry::RegisterMCInstrAnalysis(T, Fn);
  }
};

template <class Impl> struct RegisterMCRegInfo {
  RegisterMCRegInfo(Target &T) { TargetRegistry::RegisterMCRegInfo(T, &Allocator); }
};

struct RegisterMCRegInfoFn {
  RegisterMCRegInfoFn(Target &T, Target::MCRegInfoCtorFnTy Fn) {
    TargetRegistry::RegisterMCRegInfo(T, Fn);
  }
};

template <class Impl> struct RegisterMCSubtargetInfo {
  RegisterMCSubtargetInfo(Target &T) { TargetRegistry::RegisterMCSubtargetInfo(T, &Allocator); }
};

struct RegisterMCSubtargetInfoFn {
  RegisterMCSubtargetInfoFn(Target &T, Target::MCSubtargetInfoCtorFnTy Fn) {
    TargetRegistry::RegisterMCSubtargetInfo(T, Fn);
  }
};

template <class Impl> struct RegisterTargetMachine {
  RegisterTargetMachine(Target &T) { TargetRegistry::RegisterTargetMachine(T, &Allocator); }
};

template <class Impl> struct RegisterMCAsmBackend {
  RegisterMCAsmBackend(Target &T) { TargetRegistry::RegisterMCAsmBackend(T, &Allocator); }
};

template <class Impl> struct RegisterMCAsmParser {
  RegisterMCAsmParser(Target &T) { TargetRegistry::RegisterMCAsmParser(T, &Allocator); }
};

template <class Impl> struct RegisterAsmPrinter {
  RegisterAsmPrinter(Target &T) { TargetRegistry::RegisterAsmPrinter(T, &Allocator); }
};

template <class Impl> struct RegisterMCCodeEmitter {
  RegisterMCCodeEmitter(Target &T) { TargetRegistry::RegisterMCCodeEmitter(T, &Allocator); }
};

} // namespace llvm

#endif
