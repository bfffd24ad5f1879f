using namespace llvm;

void SubtargetEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_MACRO"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_MC_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_TARGET_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGETINFO_CTOR"); }
}

static TableGen::Emitter::OptClass<SubtargetEmitter>
    X("gen-subtarget", "");
