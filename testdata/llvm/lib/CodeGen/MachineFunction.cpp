#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

MachineFunctionInfo::~MachineFunctionInfo() = default;
