using namespace llvm;

void DAGISelEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_DAGISEL_DECL"); }
  { IfDefEmitter IfDef(OS, "GET_DAGISEL_BODY"); }
}

static TableGen::Emitter::OptClass<DAGISelEmitter>
    X("gen-dag-isel", "");

static const char *ComplexPatternsAreTyped = "ComplexPatterns only produce one result!";
