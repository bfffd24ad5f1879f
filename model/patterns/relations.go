package patterns

import (
	"cmp"
	"slices"
)

// relation is what an SDTypeConstraint demands of one value, or of two.
type relation uint8

const (
	isType relation = iota // the first has a type of the second set
	isInteger
	isFloat
	isVector
	isSameAs
	isSmallerThan
	isTypeOperandSmallerThan // the first is a ValueType leaf, as in sext_inreg
	isElementOf
	isSubvectorOf
	hasElements // of a type of the second set
	hasSameLanes
	hasSameSize
)

// constraintClasses gives the relation of each SDTypeConstraint class, the field that numbers its
// other operand, and how a message words the demand.
var constraintClasses = []struct {
	class, other string
	relation     relation
	demand       string
}{
	{"SDTCisVT", "", isType, ""},
	{"SDTCisPtrTy", "", isType, "a pointer"},
	{"SDTCisInt", "", isInteger, "an integer"},
	{"SDTCisFP", "", isFloat, "a floating-point type"},
	{"SDTCisVec", "", isVector, "a vector"},
	{"SDTCisSameAs", "OtherOperandNum", isSameAs, "of one type with"},
	{"SDTCisVTSmallerThanOp", "OtherOperandNum", isTypeOperandSmallerThan, "smaller than"},
	{"SDTCisOpSmallerThanOp", "BigOperandNum", isSmallerThan, "smaller than"},
	{"SDTCisEltOfVec", "OtherOpNum", isElementOf, "an element of"},
	{"SDTCisSubVecOfVec", "OtherOpNum", isSubvectorOf, "a subvector of"},
	{"SDTCVecEltisVT", "", hasElements, "a vector of"},
	{"SDTCisSameNumEltsAs", "OtherOperandNum", hasSameLanes, "of as many lanes as"},
	{"SDTCisSameSizeAs", "OtherOperandNum", hasSameSize, "of one size with"},
}

func (s *TypeSet) number() uint64 {
	if s == nil {
		return 0
	}
	return uint64(s.id)
}

// relate returns what is left of two sets when a relation must hold between them.
func (u *universe) relate(r relation, a, b *TypeSet) (*TypeSet, *TypeSet) {
	key := a.number()<<36 | b.number()<<8 | uint64(r) // a word hashes faster than a struct
	result, ok := u.related[key]
	if !ok {
		a, b = cmp.Or(a, u.legal), cmp.Or(b, u.legal)
		left := make([][2][]*ValueType, len(u.modes))
		for mode := range left {
			left[mode][0], left[mode][1] = relateInMode(r, a.In(mode), b.In(mode))
		}
		for side := range result {
			result[side] = u.build(func(mode int) []*ValueType { return left[mode][side] })
		}
		u.related[key] = result
	}
	return result[0], result[1]
}

func relateInMode(r relation, a, b []*ValueType) ([]*ValueType, []*ValueType) {
	switch r {
	case isInteger:
		return filter(a, (*ValueType).isIntegerOrPointer), b
	case isFloat:
		return filter(a, func(t *ValueType) bool { return t.IsFloat }), b
	case isVector:
		return filter(a, (*ValueType).isVector), b
	case isSmallerThan, isTypeOperandSmallerThan:
		return smallerThan(a, b)
	case isElementOf:
		return pairs(a, b, func(element, vector *ValueType) bool { return vector.Element == element })
	case hasElements:
		return pairs(a, b, func(vector, element *ValueType) bool { return vector.Element == element })
	case isSubvectorOf:
		return pairs(a, b, func(part, whole *ValueType) bool {
			return part.isVector() && part.Element == whole.Element && part.IsScalable == whole.IsScalable && part.Lanes < whole.Lanes
		})
	case hasSameLanes:
		return pairs(a, b, func(x, y *ValueType) bool { return x.Lanes == y.Lanes && x.IsScalable == y.IsScalable })
	case hasSameSize:
		return pairs(a, b, func(x, y *ValueType) bool { return x.Bits == y.Bits && x.IsScalable == y.IsScalable })
	default:
		return intersect(a, b), b
	}
}

// pairs keeps the types of each side that fit some type of the other.
func pairs(a, b []*ValueType, fit func(x, y *ValueType) bool) ([]*ValueType, []*ValueType) {
	return filter(a, func(x *ValueType) bool { return slices.ContainsFunc(b, func(y *ValueType) bool { return fit(x, y) }) }),
		filter(b, func(y *ValueType) bool { return slices.ContainsFunc(a, func(x *ValueType) bool { return fit(x, y) }) })
}

// wildcards are the types that stand for any one of a kind, until only one is left.
var wildcards = map[string]func(*ValueType) bool{
	"iPTR": func(t *ValueType) bool { return t.IsInteger && t.isScalar() },
	"cPTR": func(t *ValueType) bool { return t.isCapability },
}

// intersect keeps what two sets share. Where a wildcard meets one type that it covers, that type
// stays; where it meets several, the wildcard does.
func intersect(a, b []*ValueType) []*ValueType {
	shared := filter(a, func(t *ValueType) bool { return slices.Contains(b, t) })
	for _, sides := range [][2][]*ValueType{{a, b}, {b, a}} {
		for _, wild := range sides[0] {
			covers := wildcards[wild.Name]
			if covers == nil || slices.Contains(sides[1], wild) {
				continue
			}
			covered := filter(sides[1], func(t *ValueType) bool { return covers(t) && !slices.Contains(sides[0], t) })
			if len(covered) > 1 {
				covered = []*ValueType{wild}
			}
			shared = append(shared, covered...)
		}
	}
	return sorted(shared)
}

// smallerThan is as loose as llvm-tblgen's: it compares only with the extremes of the other side.
func smallerThan(small, big []*ValueType) ([]*ValueType, []*ValueType) {
	kind := (*ValueType).isIntegerOrPointer
	if !slices.ContainsFunc(small, kind) || !slices.ContainsFunc(big, kind) {
		kind = func(t *ValueType) bool { return t.IsFloat }
	}
	if small, big = filter(small, kind), filter(big, kind); len(small) == 0 || len(big) == 0 {
		return nil, nil
	}
	if !slices.ContainsFunc(small, (*ValueType).isVector) || !slices.ContainsFunc(big, (*ValueType).isVector) {
		small, big = filter(small, (*ValueType).isScalar), filter(big, (*ValueType).isScalar)
	}
	if slices.ContainsFunc(slices.Concat(small, big), (*ValueType).isPointer) {
		return small, big // its size is not known here
	}
	bySize := func(a, b *ValueType) int { return cmp.Or(a.scalarBits()-b.scalarBits(), a.Bits-b.Bits) }
	scalableLast := func(a, b *ValueType) int {
		switch {
		case a.IsScalable == b.IsScalable:
			return bySize(a, b)
		case a.IsScalable:
			return 1
		}
		return -1
	}
	isAtMost := func(a, b *ValueType) bool {
		return a.isVector() == b.isVector() && a.IsScalable == b.IsScalable && bySize(a, b) <= 0
	}
	for _, shape := range []func(*ValueType) bool{(*ValueType).isScalar, (*ValueType).isVector} {
		if candidates := filter(small, shape); len(candidates) > 0 {
			least := slices.MinFunc(candidates, scalableLast)
			big = filter(big, func(t *ValueType) bool { return !isAtMost(t, least) })
		}
		if candidates := filter(big, shape); len(candidates) > 0 {
			greatest := slices.MaxFunc(candidates, scalableLast)
			small = filter(small, func(t *ValueType) bool { return !isAtMost(greatest, t) })
		}
	}
	return small, big
}
