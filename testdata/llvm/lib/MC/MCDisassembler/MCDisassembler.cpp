#include "llvm/MC/MCDisassembler/MCDisassembler.h"

using namespace llvm;

MCDisassembler::~MCDisassembler() = default;
