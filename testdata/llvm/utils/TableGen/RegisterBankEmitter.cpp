using namespace llvm;

void RegisterBankEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_REGBANK_DECLARATIONS"); }
  { IfDefEmitter IfDef(OS, "GET_TARGET_REGBANK_CLASS"); }
  { IfDefEmitter IfDef(OS, "GET_TARGET_REGBANK_IMPL"); }
  OS << "static const uint32_t RegClass2RegBank[";
}

static TableGen::Emitter::OptClass<RegisterBankEmitter>
    X("gen-register-bank", "");
