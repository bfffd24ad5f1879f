#ifndef LLVM_CODEGEN_SELECTIONDAGISEL_H
#define LLVM_CODEGEN_SELECTIONDAGISEL_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/InlineAsm.h"

namespace llvm {

class TargetMachine;

class SelectionDAGISel {
public:
  SelectionDAG *CurDAG;

  explicit SelectionDAGISel(TargetMachine &tm, CodeGenOptLevel OL = CodeGenOptLevel::Default);
  virtual ~SelectionDAGISel();
  virtual bool runOnMachineFunction(MachineFunction &mf);
  virtual void PreprocessISelDAG() {}
  void ReplaceNode(SDNode *F, SDNode *T);
  virtual void Select(SDNode *N) = 0;
  virtual bool SelectInlineAsmMemoryOperand(const SDValue &Op, InlineAsm::ConstraintCode ConstraintID,
                                            std::vector<SDValue> &OutOps) {
    return true;
  }
};

class SelectionDAGISelLegacy : public MachineFunctionPass {
public:
  SelectionDAGISelLegacy(char &ID, std::unique_ptr<SelectionDAGISel> S);
  bool runOnMachineFunction(MachineFunction &MF) override;
};

} // namespace llvm

#endif
