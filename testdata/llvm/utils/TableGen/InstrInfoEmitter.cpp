using namespace llvm;

void InstrInfoEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_SCHED_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_MC_DESC"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_HEADER"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_HELPER_DECLS"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_HELPERS"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_CTOR_DTOR"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_OPERAND_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_NAMED_OPS"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_OPERAND_TYPES_ENUM"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_OPERAND_TYPE"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_MC_HELPER_DECLS"); }
  { IfDefEmitter IfDef(OS, "GET_INSTRINFO_MC_HELPERS"); }
  { IfDefEmitter IfDef(OS, "GET_COMPUTE_FEATURES"); }
  { IfDefEmitter IfDef(OS, "GET_AVAILABLE_OPCODE_CHECKER"); }
  { IfDefEmitter IfDef(OS, "ENABLE_INSTR_PREDICATE_VERIFIER"); }
}

static TableGen::Emitter::OptClass<InstrInfoEmitter>
    X("gen-instr-info", "");
