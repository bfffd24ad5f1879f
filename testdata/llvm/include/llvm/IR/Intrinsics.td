class IntrinsicProperty;
def IntrNoMem : IntrinsicProperty;
def IntrHasSideEffects : IntrinsicProperty;

class LLVMType<ValueType vt> { ValueType VT = vt; }
def llvm_i32_ty : LLVMType<i32>;

class Intrinsic<list<LLVMType> results, list<LLVMType> params = [],
                list<IntrinsicProperty> properties = []> : SDPatternOperator {
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = params;
  list<IntrinsicProperty> IntrProperties = properties;
}

include "llvm/IR/IntrinsicsSmall.td"
