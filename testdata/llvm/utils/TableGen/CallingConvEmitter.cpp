using namespace llvm;

void CallingConvEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_CC_REGISTER_LISTS"); }
  OS << "ISD::ArgFlagsTy ArgFlags, Type *OrigTy, CCState &State) {\n";
  OS << "if (" << Custom << "(ValNo, ValVT, " << "LocVT, LocInfo, ArgFlags, State))\n";
}

static TableGen::Emitter::OptClass<CallingConvEmitter>
    X("gen-callingconv", "");
