using namespace llvm;

void PseudoLoweringEmitter::run(raw_ostream &OS) {}

void PseudoLoweringEmitter::emitMethod(raw_ostream &OS) {
  OS << "bool " << Target.getName() << "AsmPrinter::\n"
     << "lowerPseudoInstExpansion(const MachineInstr *MI, MCInst &Inst) {\n";
}

static TableGen::Emitter::OptClass<PseudoLoweringEmitter>
    X("gen-pseudo-lowering", "");
