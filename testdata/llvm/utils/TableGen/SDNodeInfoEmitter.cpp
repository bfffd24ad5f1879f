using namespace llvm;

void SDNodeInfoEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_SDNODE_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_SDNODE_DESC"); }
}

static TableGen::Emitter::OptClass<SDNodeInfoEmitter>
    X("gen-sd-node-info", "");
