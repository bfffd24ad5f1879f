using namespace llvm;

static void emit(const RecordKeeper &Records, raw_ostream &OS) {
  OS << "static const uint8_t DecoderTable" << Namespace << BitWidth << "[] = {\n";
  OS << "static DecodeStatus decodeInstruction(const uint8_t DecodeTable[], MCInst &MI, InsnType insn, uint64_t Address,\n"
     << "                                      const MCDisassembler *DisAsm, const MCSubtargetInfo &STI) {\n";
}

static TableGen::Emitter::Opt X("gen-disassembler", emit, "");
