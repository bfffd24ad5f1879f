using namespace llvm;

void RegisterInfoEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_REGINFO_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_MC_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_TARGET_DESC"); }
  OS << "getFrameLowering";
}

void RegisterInfoEmitter::emitClass(raw_ostream &OS, StringRef ClassName) {
  OS << "struct " << ClassName << " : public TargetRegisterInfo {\n"
     << "  explicit " << ClassName
     << "(unsigned RA, unsigned D = 0, unsigned E = 0, unsigned PC = 0, unsigned HwMode = 0);\n";
  OS << "  unsigned getNumRegPressureSets() const override;\n"
     << "  const char *getRegPressureSetName(unsigned Idx) const override;\n"
     << "  ArrayRef<const char *> getRegMaskNames() const override;\n"
     << "  ArrayRef<const uint32_t *> getRegMasks() const override;\n};\n";
}

static TableGen::Emitter::MultiFileOptClass<RegisterInfoEmitter>
    X("gen-register-info", "");
