#include "llvm/CodeGen/SelectionDAGTargetInfo.h"

using namespace llvm;

SelectionDAGTargetInfo::~SelectionDAGTargetInfo() = default;
