#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

SDValue SelectionDAG::getRegister(Register Reg, EVT VT) { return {}; }
