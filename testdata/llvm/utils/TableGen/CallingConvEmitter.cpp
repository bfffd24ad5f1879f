using namespace llvm;

void CallingConvEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_CC_REGISTER_LISTS"); }
}

static TableGen::Emitter::OptClass<CallingConvEmitter>
    X("gen-callingconv", "");
