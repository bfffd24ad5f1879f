#include "llvm/CodeGen/AsmPrinter.h"

using namespace llvm;

AsmPrinter::~AsmPrinter() {}

void AsmPrinter::EmitToStreamer(MCStreamer &S, const MCInst &Inst) {}
