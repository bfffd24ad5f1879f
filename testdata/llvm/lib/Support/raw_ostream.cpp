#include "llvm/Support/raw_ostream.h"

using namespace llvm;

raw_ostream &raw_ostream::write_zeros(unsigned NumZeros) { return *this; }
