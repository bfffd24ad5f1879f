using namespace llvm;

void CodeEmitterGen::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_OPERAND_BIT_OFFSET"); }
}

void CodeEmitterGen::emitMethod(raw_ostream &OS) {
  OS << "uint64_t " << Target.getName() << "MCCodeEmitter::getBinaryCodeForInstr(const MCInst &MI,\n";
}

static TableGen::Emitter::OptClass<CodeEmitterGen>
    X("gen-emitter", "");
