package lowering

import (
	"strconv"
	"strings"
)

// Type is a value type, such as "i32", or a family of them. One that the subtarget chooses is
// named after its getter: "?XLenVT".
type Type string

// The families of types.
const (
	AnyType  Type = "?" // one that is computed
	allTypes Type = "all_valuetypes"
	integers Type = "integer_valuetypes"
	floats   Type = "fp_valuetypes"
	vectors  Type = "vector_valuetypes"
)

// Other is the type under which operations with no value, such as VASTART, are looked up.
const Other Type = "Other"

func chosenBy(getter string) Type { return AnyType + Type(strings.TrimPrefix(getter, "get")) }

func (t Type) isComputed() bool { return strings.HasPrefix(string(t), string(AnyType)) }

func (t Type) isChosen() bool { return t.isComputed() && t != AnyType }

func (t Type) String() string { return strings.TrimPrefix(string(t), string(AnyType)) }

// Spelling returns the type as C++ writes it.
func (t Type) Spelling() string {
	if t.isChosen() {
		return t.String()
	}
	return "MVT::" + t.String()
}

// Bits returns the width of a scalar integer type, and 0 for any other.
func (t Type) Bits() int {
	if digits, ok := strings.CutPrefix(string(t), "i"); ok {
		bits, _ := strconv.Atoi(digits)
		return bits
	}
	return 0
}

// IsSingle reports whether t is one type that has a name.
func (t Type) IsSingle() bool { return t != AnyType && !strings.HasSuffix(string(t), "valuetypes") }

// covers reports whether t is, or surely includes, other. A chosen type counts as an integer.
func (t Type) covers(other Type) bool {
	return t == other && t != AnyType || t == allTypes && other != Other || t == integers && (other.Bits() > 0 || other.isChosen())
}

// mayCover is covers for some subtarget.
func (t Type) mayCover(other Type) bool {
	return t.covers(other) || t == AnyType || t.isChosen() && other != Other || other.isChosen() && t.Bits() >= minChosenBits
}

// minChosenBits is the width that a word is taken to have at least, when the subtarget chooses it.
const minChosenBits = 32
