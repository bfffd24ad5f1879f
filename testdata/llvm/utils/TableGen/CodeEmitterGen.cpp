using namespace llvm;

void CodeEmitterGen::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_OPERAND_BIT_OFFSET"); }
}

static TableGen::Emitter::OptClass<CodeEmitterGen>
    X("gen-emitter", "");
