class CCAction;

class CCCustom<string fn> : CCAction { string FuncName = fn; }

class CCPredicateAction<CCAction action> : CCAction { CCAction SubAction = action; }

class CCIfType<list<ValueType> types, CCAction action> : CCPredicateAction<action> {
  list<ValueType> VTs = types;
}

class CCIf<string predicate, CCAction action> : CCPredicateAction<action> {
  string Predicate = predicate;
}

class CCIfByVal<CCAction action> : CCIf<"ArgFlags.isByVal()", action>;
class CCIfInReg<CCAction action> : CCIf<"ArgFlags.isInReg()", action>;
class CCIfVarArg<CCAction action> : CCIf<"State.isVarArg()", action>;
class CCIfNotVarArg<CCAction action> : CCIf<"!State.isVarArg()", action>;

class CCAssignToReg<list<Register> registers> : CCAction {
  list<Register> RegList = registers;
}

class CCAssignToStack<int size, int align> : CCAction {
  int Size = size;
  int Align = align;
}

class CCPassByVal<int size, int align> : CCAction {
  int Size = size;
  int Align = align;
}

class CCPromoteToType<ValueType type> : CCAction { ValueType DestTy = type; }

class CallingConv<list<CCAction> actions> {
  list<CCAction> Actions = actions;
  bit Entry = false;
  bit Custom = false;
}

class CCDelegateTo<CallingConv cc> : CCAction { CallingConv CC = cc; }

class CalleeSavedRegs<dag saves> {
  dag SaveList = saves;
  dag OtherPreserved;
}
