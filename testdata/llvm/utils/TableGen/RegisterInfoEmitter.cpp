using namespace llvm;

void RegisterInfoEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_REGINFO_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_MC_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_REGINFO_TARGET_DESC"); }
}

static TableGen::Emitter::MultiFileOptClass<RegisterInfoEmitter>
    X("gen-register-info", "");
