package tdscan

import (
	"hash/maphash"
	"slices"
	"strings"

	"backendlint/tdscan/syntax"
)

// value is what an expression gives. Values never change.
type value interface {
	// print writes the value as llvm-tblgen does.
	print(to *strings.Builder)
}

type (
	unsetValue struct{}
	bitValue   bool
	intValue   int64

	stringValue struct {
		text   string
		isCode bool
	}

	// bitsValue holds its bits in known if it can. Otherwise each is in bits, lowest first,
	// as a bitValue, unsetValue or *residual.
	bitsValue struct {
		width int
		known uint64
		bits  []value
	}

	listValue struct {
		summary
		elements []value
	}

	dagValue struct {
		summary
		operator value
		name     string
		args     []value
		names    []string // nil, or one for each argument
	}

	// unknown stands for what a mistake or a limit keeps us from computing.
	// Whatever is made from it is unknown too.
	unknown struct{ why string }

	// residual is an expression that llvm-tblgen leaves unresolved too. Usually it is a field
	// that has no value, or one bit of such a field.
	residual struct {
		typ   *typ
		field string

		of    *residual // when this is one bit of another
		index int

		// Any other is printed as open, the arguments with separator between them, and close.
		open, separator, close string
		args                   []value
		extent                 summary
		overflow               *Overflow
	}
)

// summary keeps questions about a nested value from taking a walk.
type summary struct {
	size       int32
	depth      int16
	unresolved bool
	hasField   bool   // some part is a field that has no value
	hash       uint64 // 0 until it is asked for
}

var (
	unset       value = unsetValue{}
	emptyString       = &stringValue{}
	emptyList         = &listValue{}
)

const wordBits = 64

func newString(text string) value { return &stringValue{text: text} }

func boolInt(b bool) value {
	if b {
		return intValue(1)
	}
	return intValue(0)
}

func isUnknown(v value) bool {
	_, ok := v.(*unknown)
	return ok
}

func isResidual(v value) bool {
	_, ok := v.(*residual)
	return ok
}

// isConcrete reports whether no part of v is a residual.
func isConcrete(v value) bool { return !summaryOf(v).unresolved }

func summaryOf(v value) summary {
	const bytesPerElement = 256
	switch v := v.(type) {
	case *listValue:
		return v.summary
	case *dagValue:
		return v.summary
	case *residual:
		return summary{size: v.extent.size, depth: v.extent.depth, unresolved: true, hasField: v.extent.hasField}
	case *bitsValue:
		sum := summary{size: int32(len(v.bits) / wordBits)} //nolint:gosec // at most MaxBits
		for _, bit := range v.bits {
			if bit, ok := bit.(*residual); ok {
				sum.unresolved, sum.hasField = true, sum.hasField || bit.extent.hasField
				sum.size, sum.depth = min(sum.size+bit.extent.size, MaxElements+1), max(sum.depth, bit.extent.depth)
			}
		}
		return sum
	case *stringValue:
		return summary{size: int32(len(v.text) / bytesPerElement)} //nolint:gosec // at most the size of a file
	}
	return summary{}
}

func (e *evaluator) summarize(at syntax.Node, first value, rest []value) (summary, *unknown) {
	size, sum := 0, summary{}
	for i := -1; i < len(rest); i++ {
		part := first
		if i >= 0 {
			part = rest[i]
		}
		if why, ok := part.(*unknown); ok {
			return summary{}, why
		}
		inner := summaryOf(part)
		size, sum.depth = size+int(inner.size)+1, max(sum.depth, inner.depth+1)
		sum.unresolved, sum.hasField = sum.unresolved || inner.unresolved, sum.hasField || inner.hasField
	}
	if sum.depth > syntax.MaxNesting {
		return summary{}, e.overLimit(at, "the nesting of a value", syntax.MaxNesting)
	}
	if size > MaxElements+1 {
		return summary{}, e.overLimit(at, "the number of elements", MaxElements)
	}
	sum.size = int32(size)
	return sum, e.spend(at, len(rest))
}

func (e *evaluator) newList(at syntax.Node, elements []value) value {
	if len(elements) == 0 {
		return emptyList
	}
	sum, why := e.summarize(at, unset, elements)
	if why != nil {
		return why
	}
	return &listValue{sum, elements}
}

func (e *evaluator) newDag(at syntax.Node, dag dagValue) value {
	var why *unknown
	if dag.summary, why = e.summarize(at, dag.operator, dag.args); why != nil {
		return why
	}
	return &dag
}

func (e *evaluator) newResidual(at syntax.Node, t *typ, open, separator, closing string, args ...value) value {
	sum, why := e.summarize(at, unset, args)
	if why != nil {
		return why
	}
	return &residual{typ: t, open: open, separator: separator, close: closing, args: slices.Clone(args), extent: sum}
}

func (d *dagValue) argName(i int) string {
	if d.names == nil {
		return ""
	}
	return d.names[i]
}

// newBits takes over bits.
func newBits(bits []value) value {
	var known uint64
	packs := len(bits) <= wordBits
	for i, bit := range bits {
		switch bit := bit.(type) {
		case bitValue:
			if bit {
				known |= 1 << i
			}
		case *unknown:
			return bit
		default:
			packs = false
		}
	}
	if packs {
		return packedBits(len(bits), known)
	}
	return &bitsValue{width: len(bits), bits: bits}
}

// narrowBits holds every value of up to 8 bits, at the index that is the value with a 1 before it.
var narrowBits = func() (all [1 << 9]bitsValue) {
	for width := range 9 {
		for known := range uint64(1) << width {
			all[1<<width|known] = bitsValue{width: width, known: known}
		}
	}
	return all
}()

// packedBits is for a known that has no bit set past width.
func packedBits(width int, known uint64) *bitsValue {
	if width <= 8 {
		return &narrowBits[1<<width|known]
	}
	return &bitsValue{width: width, known: known}
}

func bitsFrom(width int, bit func(i int) value) value {
	bits := make([]value, width)
	for i := range bits {
		bits[i] = bit(i)
	}
	return newBits(bits)
}

// bitOf returns bit i of a number.
func bitOf(v value, i int) value {
	switch v := v.(type) {
	case intValue:
		return bitValue(i < wordBits && v>>i&1 != 0)
	case *bitsValue:
		switch {
		case i >= v.width:
			return unset
		case v.bits == nil:
			return bitValue(v.known>>i&1 != 0)
		}
		return v.bits[i]
	case *residual:
		if v.typ != bitType {
			return &residual{typ: bitType, of: v, index: i, extent: v.extent}
		}
	case bitValue, unsetValue, *unknown:
	default:
		return &unknown{"a bit is taken from a value that is no number"}
	}
	return v
}

func asInt(v value) (int64, bool) {
	switch v := v.(type) {
	case intValue:
		return int64(v), true
	case bitValue:
		if v {
			return 1, true
		}
		return 0, true
	case *bitsValue:
		known := v.known
		for i, bit := range v.bits {
			set, ok := bit.(bitValue)
			if !ok {
				return 0, false
			}
			if set {
				known |= 1 << i
			}
		}
		return int64(known), true //nolint:gosec // TableGen's integers wrap
	}
	return 0, false
}

func mix(hash, part uint64) uint64 {
	hash = (hash ^ part) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func (e *evaluator) hashAll(hash uint64, values []value) uint64 {
	for _, v := range values {
		hash = mix(hash, e.hash(v))
	}
	return hash | 1
}

func (e *evaluator) hash(v value) uint64 {
	switch v := v.(type) {
	case nil:
		return 0x51ed27
	case *stringValue:
		return maphash.String(e.seed, v.text)
	case *Record:
		return maphash.Comparable(e.seed, v)
	case *listValue:
		if v.hash == 0 && v != emptyList {
			v.hash = e.hashAll(2, v.elements)
		}
		return v.hash
	case *dagValue:
		if v.hash == 0 {
			v.hash = e.hashAll(e.hash(v.operator), v.args)
			for _, name := range v.names {
				if name != "" {
					v.hash = mix(v.hash, maphash.String(e.seed, name))
				}
			}
		}
		return v.hash
	case *bitsValue:
		return e.hashAll(mix(3, v.known)*2, v.bits)
	case unsetValue:
		return 0x7a3d11
	}
	number, _ := asInt(v)
	return uint64(number) //nolint:gosec // any mapping will do
}

// identical reports whether two values are known to be the same in kind and content.
func identical(a, b value) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *stringValue:
		b, ok := b.(*stringValue)
		return ok && *a == *b
	case *bitsValue:
		b, ok := b.(*bitsValue)
		return ok && a.width == b.width && a.known == b.known && slices.Equal(a.bits, b.bits)
	case *listValue:
		b, ok := b.(*listValue)
		return ok && slices.EqualFunc(a.elements, b.elements, identical)
	case *dagValue:
		b, ok := b.(*dagValue)
		if !ok || a.name != b.name || !identical(a.operator, b.operator) || !slices.EqualFunc(a.args, b.args, identical) {
			return false
		}
		for i := range a.args {
			if a.argName(i) != b.argName(i) {
				return false
			}
		}
		return true
	}
	return false
}
