using namespace llvm;

void GlobalISelEmitter::run(raw_ostream &OS) {}

static TableGen::Emitter::OptClass<GlobalISelEmitter>
    X("gen-global-isel", "");
