using namespace llvm;

void CompressInstEmitter::run(raw_ostream &OS) {}

static TableGen::Emitter::OptClass<CompressInstEmitter>
    X("gen-compress-inst-emitter", "");
