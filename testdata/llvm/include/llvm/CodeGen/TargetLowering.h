#ifndef LLVM_CODEGEN_TARGETLOWERING_H
#define LLVM_CODEGEN_TARGETLOWERING_H

#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetCallingConv.h"
#include "llvm/IR/CallingConv.h"

namespace llvm {

class TargetMachine;
class TargetRegisterClass;
class TargetRegisterInfo;
class TargetSubtargetInfo;

class LLVM_ABI TargetLoweringBase {
public:
  enum LegalizeAction : uint8_t { Legal, Promote, Expand, LibCall, Custom };
  enum BooleanContent { UndefinedBooleanContent, ZeroOrOneBooleanContent, ZeroOrNegativeOneBooleanContent };

  explicit TargetLoweringBase(const TargetMachine &TM, const TargetSubtargetInfo &STI);
  virtual ~TargetLoweringBase();
  bool isPositionIndependent() const;
  virtual bool useSoftFloat() const { return false; }

protected:
  void initActions();
  void addRegisterClass(MVT VT, const TargetRegisterClass *RC) {}
  void computeRegisterProperties(const TargetRegisterInfo *TRI);
  void setOperationAction(unsigned Op, MVT VT, LegalizeAction Action) {}
  void setOperationAction(ArrayRef<unsigned> Ops, MVT VT, LegalizeAction Action) {}
  void setOperationAction(ArrayRef<unsigned> Ops, ArrayRef<MVT> VTs, LegalizeAction Action) {}
  void setLoadExtAction(ArrayRef<unsigned> ExtTypes, MVT ValVT, MVT MemVT, LegalizeAction Action) {}
  void setLibcallImpl(RTLIB::Libcall Call, RTLIB::LibcallImpl Impl) {}
  RTLIB::LibcallImpl getLibcallImpl(RTLIB::Libcall Call) const;
  void setCondCodeAction(ArrayRef<ISD::CondCode> CCs, MVT VT, LegalizeAction Action) {}
  bool isTypeLegal(EVT VT) const;
  void setBooleanContents(BooleanContent Ty) {}
  void setMaxAtomicSizeInBitsSupported(unsigned SizeInBits) {}
  void setMinFunctionAlignment(Align Alignment) {}
  void setStackPointerRegisterToSaveRestore(Register R) {}
};

class LLVM_ABI TargetLowering : public TargetLoweringBase {
public:
  struct CallLoweringInfo {
    SelectionDAG &DAG;
    SDLoc DL;
    SDValue Chain, Callee;
    CallingConv::ID CallConv;
    bool IsTailCall, IsVarArg;
    SmallVector<ISD::InputArg, 32> Ins;
    SmallVector<ISD::OutputArg, 32> Outs;
    SmallVector<SDValue, 32> OutVals;
  };
  struct DAGCombinerInfo {};

  explicit TargetLowering(const TargetMachine &TM, const TargetSubtargetInfo &STI);

  virtual bool isOffsetFoldingLegal(const GlobalAddressSDNode *GA) const;
  virtual const char *getTargetNodeName(unsigned Opcode) const;
  virtual SDValue PerformDAGCombine(SDNode *N, DAGCombinerInfo &DCI) const;
  virtual SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const;
  virtual SDValue LowerToTLSEmulatedModel(const GlobalAddressSDNode *GA, SelectionDAG &DAG) const;
  virtual std::pair<unsigned, const TargetRegisterClass *>
  getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI, StringRef Constraint, MVT VT) const;
  virtual MachineBasicBlock *EmitInstrWithCustomInserter(MachineInstr &MI, MachineBasicBlock *MBB) const;
  virtual void ReplaceNodeResults(SDNode *, SmallVectorImpl<SDValue> &, SelectionDAG &) const {
    llvm_unreachable("ReplaceNodeResults not implemented for this target!");
  }
  virtual SDValue LowerFormalArguments(SDValue, CallingConv::ID, bool, const SmallVectorImpl<ISD::InputArg> &,
                                       const SDLoc &, SelectionDAG &, SmallVectorImpl<SDValue> &) const {
    llvm_unreachable("Not Implemented");
  }
  virtual SDValue LowerCall(CallLoweringInfo &, SmallVectorImpl<SDValue> &) const {
    llvm_unreachable("Not Implemented");
  }
  virtual bool CanLowerReturn(CallingConv::ID, MachineFunction &, bool, const SmallVectorImpl<ISD::OutputArg> &,
                              LLVMContext &, const Type *RetTy) const {
    return true;
  }
  virtual SDValue LowerReturn(SDValue, CallingConv::ID, bool, const SmallVectorImpl<ISD::OutputArg> &,
                              const SmallVectorImpl<SDValue> &, const SDLoc &, SelectionDAG &) const {
    llvm_unreachable("Not Implemented");
  }
};

} // namespace llvm

#endif
