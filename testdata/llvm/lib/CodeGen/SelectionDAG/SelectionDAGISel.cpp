#include "llvm/CodeGen/SelectionDAGISel.h"

using namespace llvm;

SelectionDAGISel::SelectionDAGISel(TargetMachine &TM, CodeGenOptLevel OL) {}

SelectionDAGISel::~SelectionDAGISel() {}
