package selection

import (
	"cmp"
	"slices"
	"strconv"

	"backendlint/cppscan"
	"backendlint/tdscan"
)

// intRange holds the integers from min to max, in a type of some bits. The zero range is unknown.
type intRange struct {
	min, max int64
	bits     int
}

func signed(bits int) intRange { return intRange{-1 << (bits - 1), 1<<(bits-1) - 1, bits} }

func unsigned(bits int) intRange { return intRange{0, 1<<min(bits, 63) - 1, bits} }

func (r intRange) within(other intRange) bool { return other.min <= r.min && r.max <= other.max }

// rangeOfLeaf returns the constants that a fragment takes, if all that its code does is
// `return isInt<N>(Imm);` or the like.
func rangeOfLeaf(leaf *tdscan.Record, known map[*tdscan.Record]intRange) intRange {
	r, ok := known[leaf]
	if !ok {
		immediate, _ := leaf.Text("ImmediateCode")
		predicate, _ := leaf.Text("PredicateCode")
		r = rangeOfCode(cppscan.Spell(cmp.Or(immediate, predicate)).Tokens())
		known[leaf] = r
	}
	return r
}

func rangeOfCode(tokens []string) intRange {
	const head = 5 // return isInt < N >
	if len(tokens) < head {
		return intRange{}
	}
	bits, _ := strconv.Atoi(tokens[3])
	if bits < 1 || bits > 64 {
		return intRange{}
	}
	for _, form := range []struct {
		test, value string
		holds       intRange
	}{
		{"isInt", "Imm", signed(bits)}, {"isInt", "N->getSExtValue()", signed(bits)},
		{"isUInt", "Imm", unsigned(bits)}, {"isUInt", "N->getZExtValue()", unsigned(bits)},
	} {
		if slices.Equal(tokens, cppscan.Spell("return "+form.test+"<"+tokens[3]+">("+form.value+");").Tokens()) {
			return form.holds
		}
	}
	return intRange{}
}
