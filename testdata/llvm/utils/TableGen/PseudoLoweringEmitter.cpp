using namespace llvm;

void PseudoLoweringEmitter::run(raw_ostream &OS) {}

static TableGen::Emitter::OptClass<PseudoLoweringEmitter>
    X("gen-pseudo-lowering", "");
