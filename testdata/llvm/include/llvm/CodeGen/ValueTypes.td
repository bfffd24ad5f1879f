class ValueType<int size, string llvm_name = NAME> {
  string Namespace = "MVT";
  string LLVMName = llvm_name;
  int Size = size;
  int nElem = 1;
  ValueType ElementType = ?;
  bit isInteger = false;
  bit isFP = false;
  bit isVector = false;
}

class VTInt<int size> : ValueType<size> { let isInteger = true; }
class VTFP<int size> : ValueType<size> { let isFP = true; }

def OtherVT : ValueType<0, "Other">;
def i1 : VTInt<1>;
def i8 : VTInt<8>;
def i16 : VTInt<16>;
def i32 : VTInt<32>;
def i64 : VTInt<64>;
def f32 : VTFP<32>;
def f64 : VTFP<64>;
def v2i16 : ValueType<32> { let isInteger = true; let isVector = true; let nElem = 2; let ElementType = i16; }
def untyped : ValueType<8, "Untyped">;
def iPTR : ValueType<0>;
def pAny : ValueType<0>;
