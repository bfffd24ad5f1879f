#include "llvm/MC/MCParser/MCTargetAsmParser.h"

using namespace llvm;

MCTargetAsmParser::~MCTargetAsmParser() = default;
