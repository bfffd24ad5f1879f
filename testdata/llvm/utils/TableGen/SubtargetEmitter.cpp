using namespace llvm;

void SubtargetEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_MACRO"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_MC_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_TARGET_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_CTOR"); }
}

void SubtargetEmitter::emitClass(raw_ostream &OS, StringRef ClassName) {
  OS << "struct " << ClassName << " : public TargetSubtargetInfo {\n"
     << "  explicit " << ClassName << "(const Triple &TT, StringRef CPU, StringRef TuneCPU, StringRef FS);\n};\n";
  OS << "void llvm::" << Target << "Subtarget::ParseSubtargetFeatures(StringRef CPU, StringRef TuneCPU, StringRef FS) {\n";
}

static TableGen::Emitter::OptClass<SubtargetEmitter>
    X("gen-subtarget", "");
