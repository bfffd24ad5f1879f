package lowering

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
)

// Key says by which type the legalizer looks an operation up.
type Key int

// The keys.
const (
	ByWord    Key = iota // the type that it computes with
	ByPointer            // the pointer type
	ByOther              // MVT::Other
	ByNarrow             // the type that it extends from
)

// Operation is one of LLVM's operations that ordinary integer programs need.
type Operation struct {
	Name string
	Key  Key
	For  string // what needs it, in a program
	// Expands says that LLVM can build it from other operations or a library call. Otherwise
	// Expand does nothing, or aborts.
	Expands bool
}

// Operations lists them, the most needed first.
var Operations = []Operation{
	{"ADD", ByWord, "an addition", false},
	{"SUB", ByWord, "a subtraction", true},
	{"AND", ByWord, "`&`", false},
	{"OR", ByWord, "`|`", false},
	{"XOR", ByWord, "`^`", false},
	{"SHL", ByWord, "a shift", false},
	{"SRL", ByWord, "a shift", false},
	{"SRA", ByWord, "a shift", false},
	{"Constant", ByWord, "a constant", false},
	{"LOAD", ByWord, "a load", false},
	{"STORE", ByWord, "a store", false},
	{"BR", ByOther, "a jump", false},
	{"BR_CC", ByWord, "a branch on a comparison", true},
	{"BRCOND", ByOther, "a conditional branch", true},
	{"SELECT_CC", ByWord, "`?:` on a comparison", true},
	{"SELECT", ByWord, "`?:`", true},
	{"SETCC", ByWord, "a comparison", true},
	{"GlobalAddress", ByPointer, "a global variable", false},
	{"FrameIndex", ByPointer, "the address of a local variable", false},
	{"MUL", ByWord, "a multiplication", true},
	{"SDIV", ByWord, "a division", true},
	{"UDIV", ByWord, "a division", true},
	{"SREM", ByWord, "a remainder", true},
	{"UREM", ByWord, "a remainder", true},
	{"SDIVREM", ByWord, "a remainder", true},
	{"UDIVREM", ByWord, "a remainder", true},
	{"MULHS", ByWord, "a division by a constant", true},
	{"MULHU", ByWord, "a division by a constant", true},
	{"SMUL_LOHI", ByWord, "a double-width multiplication", true},
	{"UMUL_LOHI", ByWord, "a double-width multiplication", true},
	{"SHL_PARTS", ByWord, "a double-width shift", true},
	{"SRL_PARTS", ByWord, "a double-width shift", true},
	{"SRA_PARTS", ByWord, "a double-width shift", true},
	{"SIGN_EXTEND_INREG", ByNarrow, "a signed widening", true},
	{"BR_JT", ByOther, "a dense `switch`", true},
	{"BRIND", ByOther, "a dense `switch`", true},
	{"JumpTable", ByPointer, "a dense `switch`", false},
	{"ROTL", ByWord, "a rotation", true},
	{"ROTR", ByWord, "a rotation", true},
	{"BSWAP", ByWord, "a byte swap", true},
	{"CTPOP", ByWord, "a bit count", true},
	{"CTLZ", ByWord, "a bit count", true},
	{"CTTZ", ByWord, "a bit count", true},
	{"DYNAMIC_STACKALLOC", ByPointer, "a variable-length array", true},
	{"STACKSAVE", ByOther, "a variable-length array", true},
	{"STACKRESTORE", ByOther, "a variable-length array", true},
	{"VASTART", ByOther, "`va_start`", false},
	{"VAEND", ByOther, "`va_end`", true},
	{"VACOPY", ByOther, "`va_copy`", true},
	{"VAARG", ByOther, "`va_arg`", true},
	{"BlockAddress", ByPointer, "the address of a label", false},
	{"ConstantPool", ByPointer, "a constant in memory", false},
	{"GlobalTLSAddress", ByPointer, "a thread-local variable", false},
}

// IsOptional reports whether a backend, or the front end for it, may well do without an operation.
// Only a case for it shows that it is wanted.
func (op Operation) IsOptional() bool {
	return slices.Contains([]string{"VAARG", "BlockAddress", "ConstantPool", "GlobalTLSAddress"}, op.Name)
}

// NeedsSelection reports whether an operation is one that lowering cannot stand in for.
func (op Operation) NeedsSelection() bool {
	return !op.Expands && op.Key == ByWord || op.Name == "BR" || op.Name == "FrameIndex"
}

// OperationNamed looks an operation up in Operations.
func OperationNamed(name string) (Operation, bool) {
	if i := slices.IndexFunc(Operations, func(op Operation) bool { return op.Name == name }); i >= 0 {
		return Operations[i], true
	}
	return Operation{}, false
}

// IsCustomByDefault reports whether the legalizer hands an operation to LowerOperation unasked.
func IsCustomByDefault(op string) bool {
	return slices.Contains([]string{"FRAMEADDR", "RETURNADDR", "ADDROFRETURNADDR", "SPONENTRY", "INIT_TRAMPOLINE", "ADJUST_TRAMPOLINE"}, op)
}

// defaultsOf returns the actions that LLVM sets before the backend's constructor runs. An
// installation has no such source, and then every one of Operations counts as Legal, which it is
// from LLVM 5 on.
func defaultsOf(b *model.Backend) (*Actions, error) {
	if b.LLVM == nil {
		return newActions(), nil
	}
	return readDefaults(b.LLVM)
}

var readDefaults = model.PerLLVM(func(llvm *model.LLVM) (*Actions, error) {
	actions := newActions()
	path := llvm.Path("lib/CodeGen/TargetLoweringBase.cpp")
	if !llvm.FS.IsFile(path) {
		return actions, nil
	}
	file, err := code.LLVMFile(llvm, path)
	if err != nil {
		return nil, err
	}
	c := code.Among(llvm, file)
	for _, function := range c.Definitions("initActions") {
		// The trace is incomplete only by the .def files of strict and predicated operations.
		actions.read(c.Trace(function, func(*cppscan.Function) bool { return false }), true)
	}
	return actions, nil
})
