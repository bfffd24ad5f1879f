// Where arguments and results go. The first rule that applies decides.

def CC_MyISA : CallingConv<[
  CCIfType<[i1, i8, i16], CCPromoteToType<i32>>,
  // A variadic function takes everything on the stack, which keeps va_arg easy.
  CCIfNotVarArg<CCIfType<[i32], CCAssignToReg<[R1, R2, R3, R4]>>>,
  CCAssignToStack<4, 4>
]>;

// A result that does not fit is returned through memory: see CanLowerReturn.
def RetCC_MyISA : CallingConv<[
  CCIfType<[i32], CCAssignToReg<[R1, R2]>>
]>;

// A function saves those of these that it changes. Any call changes LR.
def CSR : CalleeSavedRegs<(add LR, FP, R8, R9, R10, R11)>;
