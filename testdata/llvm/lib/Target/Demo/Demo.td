include "llvm/Target/Target.td"

let Namespace = "Demo" in {
  def R0 : Register<"r0">;
  def R1 : Register<"r1">;
}
def GPR : RegisterClass<"Demo", [i32], 32, (add R0, R1)>;

def RET : Instruction {
  let Namespace = "Demo";
  let OutOperandList = (outs);
  let InOperandList = (ins);
  let AsmString = "ret";
  let isReturn = true;
  let isTerminator = true;
  let isBarrier = true;
}

defm : RemapAllTargetPseudoPointerOperands<GPR>;

def DemoInstrInfo : InstrInfo;
def Demo : Target {
  let InstructionSet = DemoInstrInfo;
}
