// Instruction selection. The patterns of MyISAInstrInfo.td do nearly all of it.

#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISA.h"
#include "MyISASelectionDAGInfo.h"
#include "MyISASubtarget.h"
#include "MyISATargetMachine.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

#define DEBUG_TYPE "myisa-isel"
#define PASS_NAME "MyISA instruction selection"

namespace {

class MyISADAGToDAGISel : public SelectionDAGISel {
  // The Predicate records of MyISA.td read this.
  const MyISASubtarget *Subtarget = nullptr;

public:
  MyISADAGToDAGISel(MyISATargetMachine &TM, CodeGenOptLevel OptLevel)
      : SelectionDAGISel(TM, OptLevel) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    Subtarget = &MF.getSubtarget<MyISASubtarget>();
    return SelectionDAGISel::runOnMachineFunction(MF);
  }

  void Select(SDNode *N) override;

  // Inline assembly gets the address of an "m" operand in a register.
  bool SelectInlineAsmMemoryOperand(const SDValue &Op,
                                    InlineAsm::ConstraintCode Constraint,
                                    std::vector<SDValue> &OutOps) override {
    OutOps.push_back(Op);
    return false;
  }

private:
  bool selectAddr(SDValue Addr, SDValue &Base, SDValue &Offset);

#include "MyISAGenDAGISel.inc"
};

class MyISADAGToDAGISelLegacy : public SelectionDAGISelLegacy {
public:
  static char ID;

  MyISADAGToDAGISelLegacy(MyISATargetMachine &TM, CodeGenOptLevel OptLevel)
      : SelectionDAGISelLegacy(
            ID, std::make_unique<MyISADAGToDAGISel>(TM, OptLevel)) {}
};

} // namespace

char MyISADAGToDAGISelLegacy::ID = 0;

INITIALIZE_PASS(MyISADAGToDAGISelLegacy, DEBUG_TYPE, PASS_NAME, false, false)

FunctionPass *llvm::createMyISAISelDag(MyISATargetMachine &TM,
                                       CodeGenOptLevel OptLevel) {
  return new MyISADAGToDAGISelLegacy(TM, OptLevel);
}

void MyISADAGToDAGISel::Select(SDNode *N) {
  if (N->isMachineOpcode()) {
    N->setNodeId(-1); // Already selected.
    return;
  }

  switch (N->getOpcode()) {
  case ISD::FrameIndex: {
    // The address of a stack slot. eliminateFrameIndex fills in the operands.
    int FI = cast<FrameIndexSDNode>(N)->getIndex();
    CurDAG->SelectNodeTo(N, MyISA::ADDI, MVT::i32,
                         CurDAG->getTargetFrameIndex(FI, MVT::i32),
                         CurDAG->getTargetConstant(0, SDLoc(N), MVT::i32));
    return;
  }
  default:
    SelectCode(N);
  }
}

// Any address matches: at worst it is a register with an offset of zero.
bool MyISADAGToDAGISel::selectAddr(SDValue Addr, SDValue &Base,
                                   SDValue &Offset) {
  int64_t Displacement = 0;
  Base = Addr;
  if (CurDAG->isBaseWithConstantOffset(Addr)) {
    int64_t Value = cast<ConstantSDNode>(Addr.getOperand(1))->getSExtValue();
    if (isInt<16>(Value)) {
      Base = Addr.getOperand(0);
      Displacement = Value;
    }
  }
  if (auto *Slot = dyn_cast<FrameIndexSDNode>(Base))
    Base = CurDAG->getTargetFrameIndex(Slot->getIndex(), MVT::i32);
  Offset = CurDAG->getSignedTargetConstant(Displacement, SDLoc(Addr), MVT::i32);
  return true;
}
