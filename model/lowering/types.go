package lowering

import (
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// Type is a value type, as MVT names it: "i32".
type Type string

// The types that stand for no single value.
const (
	Other   Type = "Other"  // under which operations with no value, such as VASTART, are looked up
	AnyType Type = "?"      // one that is computed
	Vectors Type = "vector" // each of some vector types
)

// The scalar types, from the narrowest.
var (
	Integers = []Type{"i1", "i8", "i16", "i32", "i64", "i128"}
	Floats   = []Type{"f16", "f32", "f64", "f80", "f128"}
)

// Integer returns the integer type of a width.
func Integer(bits int) Type {
	if i := slices.IndexFunc(Integers, func(t Type) bool { return t.Bits() == bits }); i >= 0 {
		return Integers[i]
	}
	return Type("i" + strconv.Itoa(bits))
}

// Bits returns the width of a scalar type, and 0 for any other.
func (t Type) Bits() int {
	if len(t) < 2 || t[0] != 'i' && t[0] != 'f' {
		return 0
	}
	bits := 0
	for _, digit := range []byte(t[1:]) {
		if digit < '0' || digit > '9' {
			return 0
		}
		bits = 10*bits + int(digit-'0')
	}
	return bits
}

// IsScalar reports whether t is an integer or a floating-point type.
func (t Type) IsScalar() bool { return t.Bits() > 0 }

// IsFloat reports whether t is a scalar floating-point type.
func (t Type) IsFloat() bool { return t.IsScalar() && t[0] == 'f' }

// IsVector reports whether t is a vector type, or stands for some.
func (t Type) IsVector() bool { return strings.HasPrefix(strings.TrimPrefix(string(t), "nx"), "v") }

func (t Type) values() flow.Values { return flow.Named("MVT", string(t)) }

// typeOf returns the type that a value of C++ is.
func typeOf(v *flow.Value) Type {
	if v.Kind == flow.Symbol {
		return Type(v.Text)
	}
	if loop := v.From; loop != nil && loop.Node.Kind == cppscan.RangeLoop {
		if ranged := loop.Receiver.One().From; ranged != nil && slices.Contains(vectorRanges, ranged.Node.Ident()) {
			return Vectors
		}
	}
	if v.IsResultOf("getVectorVT", "changeVectorElementType", "changeVectorElementTypeToInteger", "getHalfNumVectorElementsVT") {
		return Vectors
	}
	return AnyType
}

var vectorRanges = []string{
	"vector_valuetypes", "integer_vector_valuetypes", "fp_vector_valuetypes", "fixedlen_vector_valuetypes", "scalable_vector_valuetypes",
	"integer_fixedlen_vector_valuetypes", "fp_fixedlen_vector_valuetypes", "integer_scalable_vector_valuetypes",
	"fp_scalable_vector_valuetypes",
}

func listOfTypes(lists ...[]Type) flow.Values {
	var elements []flow.Values
	for _, t := range slices.Concat(lists...) {
		elements = append(elements, t.values())
	}
	return flow.ListOf(elements...)
}

// givenTypes answers the functions of MVT, and those that tell the type of a pointer unless that is "".
func givenTypes(pointer Type) flow.Given {
	return func(s *flow.Step) (flow.Values, bool) {
		if s.Node.Kind != cppscan.Call {
			return nil, false
		}
		name := s.Node.Ident()
		if receiver := s.Receiver.One(); receiver.Kind == flow.Symbol && len(s.Args) == 0 {
			return typeProperty(Type(receiver.Text), name)
		}
		switch name {
		case "integer_valuetypes":
			return listOfTypes(Integers), true
		case "fp_valuetypes":
			return listOfTypes(Floats), true
		case "all_valuetypes":
			return listOfTypes([]Type{Other, Vectors}, Integers, Floats), true
		case "getIntegerVT":
			bits, known := s.Arg(len(s.Args) - 1).Int()
			return Integer(int(bits)).values(), known
		case "getPointerTy":
			return pointer.values(), pointer != ""
		case "getPointerSize":
			return flow.Number(int64(pointer.Bits() / 8)), pointer != ""
		case "getPointerSizeInBits":
			return flow.Number(int64(pointer.Bits())), pointer != ""
		}
		return nil, false
	}
}

func typeProperty(t Type, method string) (flow.Values, bool) {
	switch method {
	case "isVector":
		return flow.Bool(t.IsVector()), true
	case "isFixedLengthVector", "isScalableVector", "is128BitVector", "is256BitVector", "is512BitVector", "is64BitVector":
		return flow.Bool(false), !t.IsVector()
	case "isInteger", "isScalarInteger":
		return flow.Bool(t.IsScalar() && !t.IsFloat()), t.IsScalar() || t == Other
	case "isFloatingPoint":
		return flow.Bool(t.IsFloat()), t.IsScalar() || t == Other
	case "isSimple":
		return flow.Bool(true), t.IsScalar()
	case "getSizeInBits", "getFixedSizeInBits", "getScalarSizeInBits":
		return flow.Number(int64(t.Bits())), t.IsScalar()
	case "getScalarType":
		return t.values(), t.IsScalar()
	}
	return nil, false
}

// firstOf asks each Given in turn.
func firstOf(givens ...flow.Given) flow.Given {
	return func(s *flow.Step) (flow.Values, bool) {
		for _, given := range givens {
			if given == nil {
				continue
			}
			if values, ok := given(s); ok {
				return values, true
			}
		}
		return nil, false
	}
}

// Node is a node of the DAG, as far as it matters to legalization and selection.
type Node struct {
	// Op is one of LLVM's opcodes without its "ISD::", or one of the backend's with its scope.
	Op string
	// Type is that of the result, or of the value that is stored. It is "" where it does not matter.
	Type Type
	// From is the type that is compared, converted from, extended from, or in memory.
	From Type
	// Mode is a condition code, or the kind of an extending load: "SETLT", "ZEXTLOAD".
	Mode string
	// Operand is the opcode of the one operand that is not just a register: the "Constant" on the right,
	// the "SETCC" of a branch, the "TargetGlobalAddress" of a target node. It is AnyOperand if none is known.
	Operand string
	// Value is that of a Constant, or of such an operand. It is 0 for one that is small enough for any immediate.
	Value int64
}

// AnyOperand is the Operand of a node that C++ has built.
const AnyOperand = "?"

// SignedValue returns Value as a constant of the node's type has it.
func (n Node) SignedValue() int64 {
	unused := max(0, 64-n.Type.Bits()) % 64
	return n.Value << unused >> unused
}

// IsTarget reports whether the opcode is the backend's own.
func (n Node) IsTarget() bool { return strings.Contains(n.Op, "::") }

// Opcode returns the opcode as an SDNode writes it.
func (n Node) Opcode() string {
	if n.IsTarget() {
		return n.Op
	}
	return "ISD::" + n.Op
}

// Key returns where LLVM looks up the action of a node.
func (n Node) Key() Key {
	switch {
	case n.Op == "LOAD" && n.From != "":
		return Key{Table: Loads, Op: n.Mode, Type: n.Type, From: n.From}
	case n.Op == "STORE" && n.From != "":
		return Key{Table: Stores, Type: n.Type, From: n.From}
	case slices.Contains([]string{"SETCC", "BR_CC", "SIGN_EXTEND_INREG", "SINT_TO_FP", "UINT_TO_FP"}, n.Op):
		return Key{Op: n.Op, Type: n.From}
	case n.Op == "VAARG":
		return Key{Op: n.Op, Type: Other}
	}
	return Key{Op: n.Op, Type: n.Type}
}

func (n Node) String() string {
	text := n.Op
	switch {
	case n.Op == "LOAD" && n.From != "":
		return n.Mode + " of " + string(n.Type) + " from " + string(n.From)
	case n.Op == "STORE" && n.From != "":
		return "STORE of " + string(n.Type) + " to " + string(n.From)
	case n.Op == "Constant" && n.Value != 0:
		return "a wide Constant on " + string(n.Type)
	case n.Operand == "SETCC":
		return text
	case n.Mode != "":
		return text + " with " + n.Mode + " on " + string(n.From)
	case strings.HasPrefix(n.Operand, "Target"):
		return text + " of a " + n.Operand
	case n.From != "":
		return text + " from " + string(n.From)
	case n.Type.IsScalar() && !n.IsTarget():
		return text + " on " + string(n.Type)
	}
	return text
}

// IsCustomByDefault reports whether the legalizer hands an operation to LowerOperation unasked.
func IsCustomByDefault(op string) bool {
	return slices.Contains([]string{"FRAMEADDR", "RETURNADDR", "ADDROFRETURNADDR", "SPONENTRY", "INIT_TRAMPOLINE", "ADJUST_TRAMPOLINE"}, op)
}
