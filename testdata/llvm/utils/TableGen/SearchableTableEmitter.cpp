using namespace llvm;

void SearchableTableEmitter::run(raw_ostream &OS) {}

static TableGen::Emitter::OptClass<SearchableTableEmitter>
    X("gen-searchable-tables", "");
