package lowering

import (
	"math/big"

	"backendlint/model/arch"
	"backendlint/model/flow"
)

// A backend may have a hundred CPUs, which mostly differ in what does not matter here. So each
// result is kept with the fields of the subtarget that it read, and serves every CPU that agrees on those.

type sharedKey struct {
	arch *arch.Arch
	what string
	node Node
}

type sharedResult struct {
	from  *subtarget
	reads *big.Int // a bit for each field, by its number
	value any
}

// Shared runs compute, unless it has run for a CPU that is the same in all that it read.
// what and n together name the computation, and so its type.
func Shared[T any](t *Target, what string, n Node, compute func() T) T {
	key := sharedKey{t.Arch, what, n}
	for _, result := range t.shared[key] {
		if result.from == t.subtarget || result.reads.Sign() == 0 || t.scratch.And(result.reads, t.differenceFrom(result.from)).Sign() == 0 {
			t.reads.Or(t.reads, result.reads)
			return result.value.(T) //nolint:forcetypeassert // see above
		}
	}
	outer := t.reads
	t.reads = new(big.Int)
	value := compute()
	t.shared[key] = append(t.shared[key], sharedResult{t.subtarget, t.reads, value})
	t.reads = outer.Or(outer, t.reads)
	return value
}

func (t *Target) noteRead(field string) { t.reads.SetBit(t.reads, t.numberOf(field), 1) }

func (f *Family) numberOf(field string) int {
	number, ok := f.fieldNumbers[field]
	if !ok {
		number = len(f.fieldNumbers)
		f.fieldNumbers[field] = number
	}
	return number
}

// differenceFrom returns the fields in which another subtarget differs from the target's.
func (t *Target) differenceFrom(other *subtarget) *big.Int {
	difference := t.differences[other]
	if difference == nil {
		difference = new(big.Int)
		for _, changed := range []map[string]flow.Values{t.subtarget.fields, other.fields} {
			for field := range changed {
				a, _ := t.subtarget.field(field)
				if b, _ := other.field(field); len(a) != len(b) || len(a) > 0 && !a[0].Same(b[0]) {
					difference.SetBit(difference, t.numberOf(field), 1)
				}
			}
		}
		t.differences[other] = difference
	}
	return difference
}
