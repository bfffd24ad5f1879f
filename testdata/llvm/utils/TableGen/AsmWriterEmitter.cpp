using namespace llvm;

void AsmWriterEmitter::run(raw_ostream &OS) {
  { IfDefEmitter IfDef(OS, "PRINT_ALIAS_INSTR"); }
}

void AsmWriterEmitter::emitMethods(raw_ostream &OS, StringRef ClassName) {
  OS << "std::pair<const char *, uint64_t> " << ClassName << "::getMnemonic(const MCInst &MI) const {\n";
  OS << "void " << ClassName << "::printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &O) {\n";
  OS << "const char *" << ClassName << "::getRegisterName(MCRegister Reg) {\n";
  OS << "bool " << ClassName << "::printAliasInstr(const MCInst *MI, uint64_t Address, raw_ostream &OS) {\n";
  OS << "printCustomAliasOperand(MI, Address, OpIdx, PrintMethodIdx, OS);\n";
}

static TableGen::Emitter::OptClass<AsmWriterEmitter>
    X("gen-asm-writer", "");

static cl::opt<unsigned> AsmWriterNum("asmwriternum", cl::init(0));
