// Type profiles.

class SDTypeConstraint<int operand> { int OperandNum = operand; }
class SDTCisVT<int operand, ValueType vt> : SDTypeConstraint<operand> { ValueType VT = vt; }
class SDTCisPtrTy<int operand> : SDTypeConstraint<operand>;
class SDTCisInt<int operand> : SDTypeConstraint<operand>;
class SDTCisFP<int operand> : SDTypeConstraint<operand>;
class SDTCisSameAs<int operand, int other> : SDTypeConstraint<operand> { int OtherOperandNum = other; }

class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

class SDCallSeqStart<list<SDTypeConstraint> constraints> : SDTypeProfile<0, 2, constraints>;
class SDCallSeqEnd<list<SDTypeConstraint> constraints> : SDTypeProfile<0, 2, constraints>;

def SDTNone : SDTypeProfile<0, 0, []>;
def SDTOther : SDTypeProfile<1, 0, [SDTCisVT<0, OtherVT>]>;
def SDTIntLeaf : SDTypeProfile<1, 0, [SDTCisInt<0>]>;
def SDTPtrLeaf : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTIntUnaryOp : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>, SDTCisInt<0>]>;
def SDTIntExtendOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>]>;
def SDTIntBinOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisInt<0>]>;
def SDTFPBinOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisFP<0>]>;
def SDTIntShiftOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisInt<0>, SDTCisInt<2>]>;
def SDTExtInreg : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, OtherVT>]>;
def SDTSetCC : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>;
def SDTSelect : SDTypeProfile<1, 3, [SDTCisInt<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<2, 3>]>;
def SDTSelectCC : SDTypeProfile<1, 5, [SDTCisSameAs<1, 2>, SDTCisSameAs<3, 4>, SDTCisSameAs<0, 3>]>;
def SDTBr : SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>;
def SDTBrCC : SDTypeProfile<0, 4, [SDTCisVT<0, OtherVT>, SDTCisSameAs<1, 2>]>;
def SDTBrcond : SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisVT<1, OtherVT>]>;
def SDTBrind : SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>;
def SDTLoad : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;

// Nodes.

class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> props = [],
             string sdclass = "SDNode"> : SDPatternOperator {
  string Opcode = opcode;
  string SDClass = sdclass;
  let Properties = props;
  SDTypeProfile TypeProfile = profile;
  bit IsStrictFP = false;
  bits<32> TSFlags = 0;
}

def set;
def node;
def srcvalue;
def null_frag : SDPatternOperator;

def imm : SDNode<"ISD::Constant", SDTIntLeaf>;
def timm : SDNode<"ISD::TargetConstant", SDTIntLeaf>;
def bb : SDNode<"ISD::BasicBlock", SDTOther>;
def cond : SDNode<"ISD::CONDCODE", SDTOther>;
def globaladdr : SDNode<"ISD::GlobalAddress", SDTPtrLeaf>;
def tglobaladdr : SDNode<"ISD::TargetGlobalAddress", SDTPtrLeaf>;
def externalsym : SDNode<"ISD::ExternalSymbol", SDTPtrLeaf>;
def texternalsym : SDNode<"ISD::TargetExternalSymbol", SDTPtrLeaf>;
def blockaddress : SDNode<"ISD::BlockAddress", SDTPtrLeaf>;
def tblockaddress : SDNode<"ISD::TargetBlockAddress", SDTPtrLeaf>;
def constpool : SDNode<"ISD::ConstantPool", SDTPtrLeaf>;
def tconstpool : SDNode<"ISD::TargetConstantPool", SDTPtrLeaf>;
def jumptable : SDNode<"ISD::JumpTable", SDTPtrLeaf>;
def tjumptable : SDNode<"ISD::TargetJumpTable", SDTPtrLeaf>;
def frameindex : SDNode<"ISD::FrameIndex", SDTPtrLeaf>;
def tframeindex : SDNode<"ISD::TargetFrameIndex", SDTPtrLeaf>;
def add : SDNode<"ISD::ADD", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def mul : SDNode<"ISD::MUL", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def and : SDNode<"ISD::AND", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def or : SDNode<"ISD::OR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def xor : SDNode<"ISD::XOR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def sub : SDNode<"ISD::SUB", SDTIntBinOp>;
def mulhs : SDNode<"ISD::MULHS", SDTIntBinOp>;
def mulhu : SDNode<"ISD::MULHU", SDTIntBinOp>;
def sdiv : SDNode<"ISD::SDIV", SDTIntBinOp>;
def udiv : SDNode<"ISD::UDIV", SDTIntBinOp>;
def srem : SDNode<"ISD::SREM", SDTIntBinOp>;
def urem : SDNode<"ISD::UREM", SDTIntBinOp>;
def fadd : SDNode<"ISD::FADD", SDTFPBinOp, [SDNPCommutative]>;
def smin : SDNode<"ISD::SMIN", SDTIntBinOp>;
def shl : SDNode<"ISD::SHL", SDTIntShiftOp>;
def srl : SDNode<"ISD::SRL", SDTIntShiftOp>;
def sra : SDNode<"ISD::SRA", SDTIntShiftOp>;
def rotl : SDNode<"ISD::ROTL", SDTIntShiftOp>;
def rotr : SDNode<"ISD::ROTR", SDTIntShiftOp>;
def bswap : SDNode<"ISD::BSWAP", SDTIntUnaryOp>;
def ctlz : SDNode<"ISD::CTLZ", SDTIntUnaryOp>;
def cttz : SDNode<"ISD::CTTZ", SDTIntUnaryOp>;
def ctpop : SDNode<"ISD::CTPOP", SDTIntUnaryOp>;
def sext : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def zext : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def anyext : SDNode<"ISD::ANY_EXTEND", SDTIntExtendOp>;
def trunc : SDNode<"ISD::TRUNCATE", SDTIntExtendOp>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", SDTExtInreg>;
def setcc : SDNode<"ISD::SETCC", SDTSetCC>;
def select : SDNode<"ISD::SELECT", SDTSelect>;
def selectcc : SDNode<"ISD::SELECT_CC", SDTSelectCC>;
def br : SDNode<"ISD::BR", SDTBr, [SDNPHasChain]>;
def brcc : SDNode<"ISD::BR_CC", SDTBrCC, [SDNPHasChain]>;
def brcond : SDNode<"ISD::BRCOND", SDTBrcond, [SDNPHasChain]>;
def brind : SDNode<"ISD::BRIND", SDTBrind, [SDNPHasChain]>;
def trap : SDNode<"ISD::TRAP", SDTNone, [SDNPHasChain, SDNPSideEffect]>;
def ld : SDNode<"ISD::LOAD", SDTLoad, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def st : SDNode<"ISD::STORE", SDTStore, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;
def atomic_store : SDNode<"ISD::ATOMIC_STORE", SDTStore, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

// Fragments and patterns.

class SDNodeXForm<SDNode opcode, code function> {
  SDNode Opcode = opcode;
  code XFormFunction = function;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

class PatFrags<dag ops, list<dag> frags, code pred = [{}],
               SDNodeXForm xform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = ops;
  list<dag> Fragments = frags;
  code PredicateCode = pred;
  code ImmediateCode = [{}];
  SDNodeXForm OperandTransform = xform;
  bit IsLoad = ?;
  bit IsStore = ?;
  bit IsAtomic = ?;
  bit IsNonExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsZeroExtLoad = ?;
  bit IsTruncStore = ?;
  ValueType MemoryVT = ?;
}

class PatFrag<dag ops, dag frag, code pred = [{}], SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrags<ops, [frag], pred, xform>;

class PatLeaf<dag frag, code pred = [{}], SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrag<(ops), frag, pred, xform>;

class ImmLeaf<ValueType vt, code pred, SDNodeXForm xform = NOOP_SDNodeXForm, SDNode leaf = imm>
    : PatFrag<(ops), (vt leaf), [{}], xform> {
  let ImmediateCode = pred;
}

def not : PatFrag<(ops node:$in), (xor node:$in, -1)>;
def ineg : PatFrag<(ops node:$in), (sub 0, node:$in)>;

let IsLoad = true in {
  def load : PatFrag<(ops node:$ptr), (ld node:$ptr)> { let IsNonExtLoad = true; }
  def extload : PatFrag<(ops node:$ptr), (ld node:$ptr)> { let IsAnyExtLoad = true; }
  def sextload : PatFrag<(ops node:$ptr), (ld node:$ptr)> { let IsSignExtLoad = true; }
  def zextload : PatFrag<(ops node:$ptr), (ld node:$ptr)> { let IsZeroExtLoad = true; }
  foreach vt = [i1, i8, i16] in
    foreach kind = [extload, sextload, zextload] in
      def ""#kind#vt : PatFrag<(ops node:$ptr), (kind node:$ptr)> { let MemoryVT = vt; }
}

let IsStore = true in {
  def store : PatFrag<(ops node:$val, node:$ptr), (st node:$val, node:$ptr)> { let IsTruncStore = false; }
  def truncstore : PatFrag<(ops node:$val, node:$ptr), (st node:$val, node:$ptr)> { let IsTruncStore = true; }
  foreach vt = [i1, i8, i16] in
    def truncstore#vt : PatFrag<(ops node:$val, node:$ptr), (truncstore node:$val, node:$ptr)> {
      let MemoryVT = vt;
    }
}

def atomic_store_32 : PatFrag<(ops node:$val, node:$ptr), (atomic_store node:$val, node:$ptr)> {
  let IsAtomic = true;
  let MemoryVT = i32;
}

class CondCode;

def SETEQ : CondCode;
def SETNE : CondCode;
def SETLT : CondCode;
def SETLE : CondCode;
def SETGT : CondCode;
def SETGE : CondCode;
def SETULT : CondCode;
def SETULE : CondCode;
def SETUGT : CondCode;
def SETUGE : CondCode;

def seteq : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETEQ)>;
def setne : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETNE)>;
def setlt : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETLT)>;
def setle : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETLE)>;
def setgt : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETGT)>;
def setge : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETGE)>;
def setult : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETULT)>;
def setule : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETULE)>;
def setugt : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETUGT)>;
def setuge : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, SETUGE)>;

class Pattern<dag pattern, list<dag> results> {
  dag PatternToMatch = pattern;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
}

class Pat<dag pattern, dag result> : Pattern<pattern, [result]>;

class ComplexPattern<ValueType ty, int operands, string fn, list<SDNode> roots = [],
                     list<SDNodeProperty> props = [], int complexity = -1> {
  ValueType Ty = ty;
  int NumOperands = operands;
  string SelectFunc = fn;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = props;
  int Complexity = complexity;
  bit WantsRoot = false;
  bit WantsParent = false;
}
