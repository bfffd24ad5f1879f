using namespace llvm;

void AsmMatcherEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_ASSEMBLER_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_OPERAND_DIAGNOSTIC_TYPES"); }
  { IfDefEmitter IfDef(OS, "GET_REGISTER_MATCHER"); }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGET_FEATURE_NAME"); }
  { IfDefEmitter IfDef(OS, "GET_MATCHER_IMPLEMENTATION"); }
  { IfDefEmitter IfDef(OS, "GET_MNEMONIC_SPELL_CHECKER"); }
  { IfDefEmitter IfDef(OS, "GET_MNEMONIC_CHECKER"); }
}

static TableGen::Emitter::OptClass<AsmMatcherEmitter>
    X("gen-asm-matcher", "");
