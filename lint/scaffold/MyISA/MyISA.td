// The root of the target's description. Each tablegen() line of CMakeLists.txt
// turns it into one MyISAGen*.inc file.

include "llvm/Target/Target.td"

// A feature sets a field of the subtarget; -mattr=-mul turns this one off.
def FeatureMul : SubtargetFeature<"mul", "HasMul", "true",
                                  "Enable the multiply instruction">;

// The code generator tests the C++; the assembler and disassembler, the feature.
def HasMul : Predicate<"Subtarget->hasMul()">,
             AssemblerPredicate<(all_of FeatureMul)>;

// The values of -mcpu.
def : ProcessorModel<"generic", NoSchedModel, [FeatureMul]>;
def : ProcessorModel<"tiny", NoSchedModel, []>;

include "MyISARegisterInfo.td"
include "MyISACallingConv.td"
include "MyISAInstrFormats.td"
include "MyISAInstrInfo.td"

// Tells LLVM's own pseudo-instructions which registers hold pointers.
defm : RemapAllTargetPseudoPointerOperands<GPR>;

def MyISAInstrInfo : InstrInfo;

def MyISA : Target {
  let InstructionSet = MyISAInstrInfo;
}
