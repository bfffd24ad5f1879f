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

void InstrInfoEmitter::emitClass(raw_ostream &OS, StringRef ClassName) {
  OS << "struct " << ClassName << " : public TargetInstrInfo {\n"
     << "  explicit " << ClassName
     << "(const TargetSubtargetInfo &STI, const TargetRegisterInfo &TRI, unsigned CFSetupOpcode = ~0u, "
        "unsigned CFDestroyOpcode = ~0u, unsigned CatchRetOpcode = ~0u, unsigned ReturnOpcode = ~0u);\n};\n";
}

static TableGen::Emitter::OptClass<InstrInfoEmitter>
    X("gen-instr-info", "");
