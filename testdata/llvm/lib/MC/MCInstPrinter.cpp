#include "llvm/MC/MCInstPrinter.h"

using namespace llvm;

MCInstPrinter::~MCInstPrinter() = default;
