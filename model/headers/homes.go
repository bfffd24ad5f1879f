package headers

import (
	"slices"
	"strings"
)

// usualContents lists what most backends use of a header, apart from what it is named after. It only
// orders the search: the header is read to see, and so are the others if it lacks the name.
var usualContents = []struct{ header, words string }{
	{"llvm/ADT/bit.h", "endianness"},
	{"llvm/Analysis/MemoryLocation.h", "LocationSize"},
	{"llvm/CodeGen/CallingConvLower.h", "CCValAssign CCState"},
	{"llvm/CodeGen/ISDOpcodes.h", "ISD"},
	{"llvm/CodeGen/MachineFunction.h", "MachineFunctionInfo"},
	{"llvm/CodeGen/MachineScheduler.h", "GenericScheduler MachineSchedStrategy"},
	{"llvm/CodeGen/SelectionDAGNodes.h", "ISD SDNode FrameIndexSDNode ShuffleVectorSDNode"},
	{"llvm/CodeGen/SelectionDAGTargetInfo.h", "SelectionDAGGenTargetInfo"},
	{"llvm/CodeGen/TargetCallingConv.h", "ISD"},
	{"llvm/CodeGen/TargetLoweringObjectFileImpl.h", "TargetLoweringObjectFileELF"},
	{"llvm/CodeGen/TargetOpcodes.h", "TargetOpcode"},
	{"llvm/CodeGen/ValueTypes.h", "EVT"},
	{"llvm/CodeGenTypes/LowLevelType.h", "LLT"},
	{"llvm/CodeGenTypes/MachineValueType.h", "MVT"},
	{"llvm/IR/Analysis.h", "PreservedAnalyses"},
	{"llvm/IR/Attributes.h", "Attribute AttributeList getValueAsString"},
	{"llvm/IR/Constants.h", "ConstantInt PoisonValue"},
	{"llvm/IR/DerivedTypes.h", "IntegerType FunctionType PointerType StructType VectorType FixedVectorType"},
	{"llvm/IR/InstrTypes.h", "CmpInst CastInst"},
	{"llvm/IR/Instructions.h", "AtomicRMWInst GetElementPtrInst"},
	{"llvm/IR/Intrinsics.h", "Intrinsic"},
	{"llvm/IR/Metadata.h", "MDNode mdconst"},
	{"llvm/IR/PassManager.h", "PassInfoMixin"},
	{"llvm/IR/RuntimeLibcalls.h", "RTLIB"},
	{"llvm/MC/MCAsmMacro.h", "AsmToken"},
	{"llvm/MC/MCDwarf.h", "MCCFIInstruction"},
	{"llvm/MC/MCELFObjectWriter.h", "MCELFObjectTargetWriter"},
	{"llvm/MC/MCObjectWriter.h", "MCObjectTargetWriter"},
	{"llvm/Pass.h", "Pass FunctionPass ModulePass ImmutablePass"},
	{"llvm/PassAnalysisSupport.h", "setPreservesCFG"},
	{"llvm/Support/CodeGen.h", "CodeModel Reloc TLSModel PICLevel FloatABI ExceptionHandling"},
	{"llvm/Support/CommandLine.h", "cl"},
	{"llvm/Support/Endian.h", "support endian"},
	{"llvm/Support/TypeSize.h", "StackOffset"},
}

var usualHomes = func() map[string][]string {
	homes := map[string][]string{}
	for _, usual := range usualContents {
		for word := range strings.FieldsSeq(usual.words) {
			homes[word] = append(homes[word], usual.header)
		}
	}
	return homes
}()

// likelyHomes returns the namesakes of word, or its usual homes, or else those of the longest start
// of it that has any: SelectionDAGISelLegacy is in SelectionDAGISel.h.
func (r *Reach) likelyHomes(word string) []string {
	if homes := usualHomes[word]; len(r.byStem[word]) == 0 && slices.ContainsFunc(homes, r.Has) {
		return homes
	}
	for end := len(word); end > len(word)/2; end-- {
		if names := r.byStem[word[:end]]; len(names) > 0 && (end == len(word) || word[end] <= 'Z') {
			return names
		}
	}
	return nil
}
