using namespace llvm;

void DFAPacketizerEmitter::run(raw_ostream &OS) {}

static TableGen::Emitter::OptClass<DFAPacketizerEmitter>
    X("gen-dfa-packetizer", "");
