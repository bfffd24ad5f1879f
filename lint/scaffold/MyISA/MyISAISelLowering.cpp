// Says which operations the hardware has, and lowers addresses and calls.

#include "MyISAISelLowering.h"
#include "MCTargetDesc/MyISAMCAsmInfo.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISAMachineFunctionInfo.h"
#include "MyISASelectionDAGInfo.h"
#include "MyISASubtarget.h"
#include "llvm/CodeGen/CallingConvLower.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

#include "MyISAGenCallingConv.inc"

MyISATargetLowering::MyISATargetLowering(const TargetMachine &TM,
                                         const MyISASubtarget &STI)
    : TargetLowering(TM, STI) {
  addRegisterClass(MVT::i32, &MyISA::GPRRegClass);
  computeRegisterProperties(STI.getRegisterInfo());

  setStackPointerRegisterToSaveRestore(MyISA::SP);
  setBooleanContents(ZeroOrOneBooleanContent);
  setMinFunctionAlignment(Align(4));
  setMaxAtomicSizeInBitsSupported(0);

  // An operation is Legal until told otherwise, and then needs a pattern.
  // Custom: LowerOperation rewrites it.
  setOperationAction(ISD::GlobalAddress, MVT::i32, Custom);
  setOperationAction(ISD::BlockAddress, MVT::i32, Custom);
  setOperationAction(ISD::ConstantPool, MVT::i32, Custom);
  setOperationAction(ISD::JumpTable, MVT::i32, Custom);
  setOperationAction(ISD::GlobalTLSAddress, MVT::i32, Custom);
  setOperationAction(ISD::VASTART, MVT::Other, Custom);

  // Expand: LLVM builds it from other operations, or calls a library function.
  setOperationAction(ISD::BR_CC, MVT::i32, Expand);
  setOperationAction(ISD::SELECT_CC, MVT::i32, Expand);
  setOperationAction(ISD::BR_JT, MVT::Other, Expand);
  setOperationAction(ISD::DYNAMIC_STACKALLOC, MVT::i32, Expand);
  setOperationAction({ISD::STACKSAVE, ISD::STACKRESTORE}, MVT::Other, Expand);
  setOperationAction({ISD::VAARG, ISD::VACOPY, ISD::VAEND}, MVT::Other, Expand);
  setOperationAction(ISD::ATOMIC_FENCE, MVT::Other, Expand);
  setOperationAction({ISD::FRAMEADDR, ISD::RETURNADDR}, MVT::i32, Expand);

  for (unsigned Opcode :
       {ISD::SDIV, ISD::UDIV, ISD::SREM, ISD::UREM, ISD::SDIVREM, ISD::UDIVREM,
        ISD::MULHS, ISD::MULHU, ISD::SMUL_LOHI, ISD::UMUL_LOHI, ISD::SHL_PARTS,
        ISD::SRL_PARTS, ISD::SRA_PARTS, ISD::ROTL, ISD::ROTR, ISD::BSWAP,
        ISD::CTPOP, ISD::CTLZ, ISD::CTTZ})
    setOperationAction(Opcode, MVT::i32, Expand);

  for (MVT VT : {MVT::i1, MVT::i8, MVT::i16})
    setOperationAction(ISD::SIGN_EXTEND_INREG, VT, Expand);

  if (!STI.hasMul())
    setOperationAction(ISD::MUL, MVT::i32, Expand);

  // Promote: a one-bit value is loaded as a byte.
  setLoadExtAction({ISD::EXTLOAD, ISD::SEXTLOAD, ISD::ZEXTLOAD}, MVT::i32,
                   MVT::i1, Promote);
}

SDValue MyISATargetLowering::LowerOperation(SDValue Op,
                                            SelectionDAG &DAG) const {
  switch (Op.getOpcode()) {
  case ISD::GlobalAddress:
  case ISD::BlockAddress:
  case ISD::ConstantPool:
  case ISD::JumpTable:
    return lowerAddress(Op, DAG);
  case ISD::GlobalTLSAddress:
    return LowerToTLSEmulatedModel(cast<GlobalAddressSDNode>(Op), DAG);
  case ISD::VASTART:
    return lowerVASTART(Op, DAG);
  default:
    report_fatal_error("unexpected operation to lower");
  }
}

// Returns the symbol of Op as an operand that selection leaves alone.
static SDValue getTargetSymbol(SDValue Op, SelectionDAG &DAG, unsigned Half) {
  if (auto *G = dyn_cast<GlobalAddressSDNode>(Op))
    return DAG.getTargetGlobalAddress(G->getGlobal(), SDLoc(Op), MVT::i32,
                                      G->getOffset(), Half);
  if (auto *B = dyn_cast<BlockAddressSDNode>(Op))
    return DAG.getTargetBlockAddress(B->getBlockAddress(), MVT::i32,
                                     B->getOffset(), Half);
  if (auto *C = dyn_cast<ConstantPoolSDNode>(Op))
    return DAG.getTargetConstantPool(C->getConstVal(), MVT::i32, C->getAlign(),
                                     C->getOffset(), Half);
  return DAG.getTargetJumpTable(cast<JumpTableSDNode>(Op)->getIndex(), MVT::i32,
                                Half);
}

// An address is built in two halves: lui %hi(sym), then ori %lo(sym).
SDValue MyISATargetLowering::lowerAddress(SDValue Op, SelectionDAG &DAG) const {
  SDLoc DL(Op);
  SDValue Hi = DAG.getNode(MyISAISD::HI, DL, MVT::i32,
                           getTargetSymbol(Op, DAG, MyISA::S_HI));
  return DAG.getNode(MyISAISD::LO, DL, MVT::i32, Hi,
                     getTargetSymbol(Op, DAG, MyISA::S_LO));
}

// A va_list is a pointer to the next argument on the stack.
SDValue MyISATargetLowering::lowerVASTART(SDValue Op, SelectionDAG &DAG) const {
  auto *Info = DAG.getMachineFunction().getInfo<MyISAMachineFunctionInfo>();
  SDValue First = DAG.getFrameIndex(Info->VarArgsFrameIndex, MVT::i32);
  const Value *List = cast<SrcValueSDNode>(Op.getOperand(2))->getValue();
  return DAG.getStore(Op.getOperand(0), SDLoc(Op), First, Op.getOperand(1),
                      MachinePointerInfo(List));
}

// In the calling convention below every value is an i32, since LLVM has already
// widened or split the types that no register class holds.

SDValue MyISATargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID CallConv, bool IsVarArg,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, SmallVectorImpl<SDValue> &InVals) const {
  MachineFunction &MF = DAG.getMachineFunction();
  MachineFrameInfo &MFI = MF.getFrameInfo();
  SmallVector<CCValAssign> Locs;
  CCState CCInfo(CallConv, IsVarArg, MF, Locs, *DAG.getContext());
  CCInfo.AnalyzeFormalArguments(Ins, CC_MyISA);

  for (const CCValAssign &VA : Locs) {
    if (VA.isRegLoc()) {
      Register VReg = MF.addLiveIn(VA.getLocReg(), &MyISA::GPRRegClass);
      InVals.push_back(DAG.getCopyFromReg(Chain, DL, VReg, MVT::i32));
      continue;
    }
    int FI = MFI.CreateFixedObject(4, VA.getLocMemOffset(), true);
    InVals.push_back(DAG.getLoad(MVT::i32, DL, Chain,
                                 DAG.getFrameIndex(FI, MVT::i32),
                                 MachinePointerInfo::getFixedStack(MF, FI)));
  }

  if (IsVarArg)
    MF.getInfo<MyISAMachineFunctionInfo>()->VarArgsFrameIndex =
        MFI.CreateFixedObject(4, CCInfo.getStackSize(), true);
  return Chain;
}

// A struct passed by value goes as a pointer to a copy in the caller's frame.
static SDValue copyByValArguments(TargetLowering::CallLoweringInfo &CLI) {
  SelectionDAG &DAG = CLI.DAG;
  MachineFrameInfo &MFI = DAG.getMachineFunction().getFrameInfo();
  SDValue Chain = CLI.Chain;
  for (unsigned I = 0; I != CLI.Outs.size(); ++I) {
    ISD::ArgFlagsTy Flags = CLI.Outs[I].Flags;
    if (!Flags.isByVal() || Flags.getByValSize() == 0)
      continue;
    Align Alignment = Flags.getNonZeroByValAlign();
    int FI = MFI.CreateStackObject(Flags.getByValSize(), Alignment, false);
    SDValue Copy = DAG.getFrameIndex(FI, MVT::i32);
    SDValue Size = DAG.getConstant(Flags.getByValSize(), CLI.DL, MVT::i32);
    Chain = DAG.getMemcpy(Chain, CLI.DL, Copy, CLI.OutVals[I], Size, Alignment,
                          /*isVol=*/false, /*AlwaysInline=*/false,
                          /*CI=*/nullptr, /*OverrideTailCall=*/false,
                          MachinePointerInfo(), MachinePointerInfo());
    CLI.OutVals[I] = Copy;
  }
  return Chain;
}

SDValue MyISATargetLowering::LowerCall(CallLoweringInfo &CLI,
                                       SmallVectorImpl<SDValue> &InVals) const {
  SelectionDAG &DAG = CLI.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  const SDLoc &DL = CLI.DL;
  CLI.IsTailCall = false;

  SmallVector<CCValAssign> Locs;
  CCState CCInfo(CLI.CallConv, CLI.IsVarArg, MF, Locs, *DAG.getContext());
  CCInfo.AnalyzeCallOperands(CLI.Outs, CC_MyISA);
  uint64_t StackSize = CCInfo.getStackSize();
  SDValue Chain = DAG.getCALLSEQ_START(copyByValArguments(CLI), StackSize, 0, DL);

  for (const CCValAssign &VA : Locs) {
    if (VA.isRegLoc())
      continue;
    int64_t Offset = VA.getLocMemOffset();
    SDValue SP = DAG.getCopyFromReg(Chain, DL, MyISA::SP, MVT::i32);
    SDValue Slot = DAG.getNode(ISD::ADD, DL, MVT::i32, SP,
                               DAG.getConstant(Offset, DL, MVT::i32));
    Chain = DAG.getStore(Chain, DL, CLI.OutVals[VA.getValNo()], Slot,
                         MachinePointerInfo::getStack(MF, Offset));
  }

  SDValue Callee = CLI.Callee;
  if (auto *G = dyn_cast<GlobalAddressSDNode>(Callee))
    Callee = DAG.getTargetGlobalAddress(G->getGlobal(), DL, MVT::i32,
                                        G->getOffset());
  else if (auto *S = dyn_cast<ExternalSymbolSDNode>(Callee))
    Callee = DAG.getTargetExternalSymbol(S->getSymbol(), MVT::i32);

  // Glue keeps other instructions from coming between the copies and the call.
  SDValue Glue;
  SmallVector<SDValue> Ops = {Chain, Callee};
  for (const CCValAssign &VA : Locs) {
    if (!VA.isRegLoc())
      continue;
    Chain = DAG.getCopyToReg(Chain, DL, VA.getLocReg(),
                             CLI.OutVals[VA.getValNo()], Glue);
    Glue = Chain.getValue(1);
    Ops.push_back(DAG.getRegister(VA.getLocReg(), MVT::i32));
  }
  Ops[0] = Chain;
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  Ops.push_back(
      DAG.getRegisterMask(TRI->getCallPreservedMask(MF, CLI.CallConv)));
  if (Glue)
    Ops.push_back(Glue);

  Chain = DAG.getNode(MyISAISD::CALL, DL, DAG.getVTList(MVT::Other, MVT::Glue),
                      Ops);
  Chain = DAG.getCALLSEQ_END(Chain, StackSize, 0, Chain.getValue(1), DL);
  Glue = Chain.getValue(1);

  SmallVector<CCValAssign> Results;
  CCState ResultInfo(CLI.CallConv, CLI.IsVarArg, MF, Results,
                     *DAG.getContext());
  ResultInfo.AnalyzeCallResult(CLI.Ins, RetCC_MyISA);
  for (const CCValAssign &VA : Results) {
    SDValue Result =
        DAG.getCopyFromReg(Chain, DL, VA.getLocReg(), MVT::i32, Glue);
    Chain = Result.getValue(1);
    Glue = Result.getValue(2);
    InVals.push_back(Result);
  }
  return Chain;
}

bool MyISATargetLowering::CanLowerReturn(
    CallingConv::ID CallConv, MachineFunction &MF, bool IsVarArg,
    const SmallVectorImpl<ISD::OutputArg> &Outs, LLVMContext &Context,
    const Type *RetTy) const {
  SmallVector<CCValAssign> Locs;
  CCState CCInfo(CallConv, IsVarArg, MF, Locs, Context);
  return CCInfo.CheckReturn(Outs, RetCC_MyISA);
}

SDValue
MyISATargetLowering::LowerReturn(SDValue Chain, CallingConv::ID CallConv,
                                 bool IsVarArg,
                                 const SmallVectorImpl<ISD::OutputArg> &Outs,
                                 const SmallVectorImpl<SDValue> &OutVals,
                                 const SDLoc &DL, SelectionDAG &DAG) const {
  SmallVector<CCValAssign> Locs;
  CCState CCInfo(CallConv, IsVarArg, DAG.getMachineFunction(), Locs,
                 *DAG.getContext());
  CCInfo.AnalyzeReturn(Outs, RetCC_MyISA);

  // The return lists its registers, or their values would look unused.
  SDValue Glue;
  SmallVector<SDValue> Ops = {Chain};
  for (const CCValAssign &VA : Locs) {
    Chain = DAG.getCopyToReg(Chain, DL, VA.getLocReg(), OutVals[VA.getValNo()],
                             Glue);
    Glue = Chain.getValue(1);
    Ops.push_back(DAG.getRegister(VA.getLocReg(), MVT::i32));
  }
  Ops[0] = Chain;
  if (Glue)
    Ops.push_back(Glue);
  return DAG.getNode(MyISAISD::RET_GLUE, DL, MVT::Other, Ops);
}

// In inline assembly, "r" is any register. LLVM itself knows those like "{r1}".
std::pair<unsigned, const TargetRegisterClass *>
MyISATargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                                                  StringRef Constraint,
                                                  MVT VT) const {
  if (Constraint == "r")
    return {0, &MyISA::GPRRegClass};
  return TargetLowering::getRegForInlineAsmConstraint(TRI, Constraint, VT);
}
