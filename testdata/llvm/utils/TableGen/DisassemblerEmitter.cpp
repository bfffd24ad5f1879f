using namespace llvm;

static void emit(const RecordKeeper &Records, raw_ostream &OS) {}

static TableGen::Emitter::Opt X("gen-disassembler", emit, "");
