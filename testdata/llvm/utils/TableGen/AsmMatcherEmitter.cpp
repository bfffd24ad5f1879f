using namespace llvm;

void AsmMatcherEmitter::run(raw_ostream &OS) {
  {
    IfDefEmitter IfDef(OS, "GET_ASSEMBLER_HEADER");
    OS << "  FeatureBitset ComputeAvailableFeatures(const FeatureBitset &FB) const;\n";
    OS << "  void convertToMapAndConstraints(unsigned Kind, const OperandVector &Operands) override;\n";
    OS << "  unsigned MatchInstructionImpl(const OperandVector &Operands, MCInst &Inst, uint64_t &ErrorInfo,\n"
       << "                                bool matchingInlineAsm, unsigned VariantID = 0);\n";
    OS << "  ParseStatus MatchOperandParserImpl(OperandVector &Operands, StringRef Mnemonic,\n"
       << "                                     bool ParseForAllFeatures = false);\n";
  }
  { IfDefEmitter IfDef(OS, "GET_OPERAND_DIAGNOSTIC_TYPES"); }
  {
    IfDefEmitter IfDef(OS, "GET_REGISTER_MATCHER");
    OS << "static MCRegister MatchRegisterName(StringRef Name) {\n";
  }
  { IfDefEmitter IfDef(OS, "GET_SUBTARGET_FEATURE_NAME"); }
  {
    IfDefEmitter IfDef(OS, "GET_MATCHER_IMPLEMENTATION");
    OS << "static const char *getMatchKindDiag(" << ClassName << "::" << Target.getName() << "MatchResultTy MatchResult) {\n";
  }
  { IfDefEmitter IfDef(OS, "GET_MNEMONIC_SPELL_CHECKER"); }
  { IfDefEmitter IfDef(OS, "GET_MNEMONIC_CHECKER"); }
}

static TableGen::Emitter::OptClass<AsmMatcherEmitter>
    X("gen-asm-matcher", "");
