using namespace llvm;

void AsmWriterEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "PRINT_ALIAS_INSTR"); }
}

static TableGen::Emitter::OptClass<AsmWriterEmitter>
    X("gen-asm-writer", "");
