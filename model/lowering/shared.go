package lowering

import (
	"math/big"
	"slices"

	"backendlint/model/arch"
	"backendlint/model/flow"
)

// Shared holds results for the Targets of one Family. A backend may have a hundred CPUs, which mostly differ in what does not
// matter here. So each result is kept with the fields of the subtarget that it read, and serves every CPU that agrees on those.
// The zero value is ready for use.
type Shared[K comparable, V any] struct {
	results map[sharedKey[K]][]sharedResult[V]
}

type sharedKey[K comparable] struct {
	arch *arch.Arch
	key  K
}

type sharedResult[V any] struct {
	from  *subtarget
	reads *big.Int // a bit for each field, by its number
	value V
}

// Get runs compute, unless it has run for a CPU that is the same in all that it read.
func (s *Shared[K, V]) Get(t *Target, key K, compute func() V) V {
	full := sharedKey[K]{t.Arch, key}
	for _, result := range s.results[full] {
		if result.from == t.subtarget || result.reads.Sign() == 0 || t.scratch.And(result.reads, t.differenceFrom(result.from)).Sign() == 0 {
			t.reads.Or(t.reads, result.reads)
			return result.value
		}
	}
	if s.results == nil {
		s.results = map[sharedKey[K]][]sharedResult[V]{}
	}
	outer := t.reads
	t.reads = new(big.Int)
	value := compute()
	s.results[full] = append(s.results[full], sharedResult[V]{t.subtarget, t.reads, value})
	t.reads = outer.Or(outer, t.reads)
	return value
}

func (t *Target) noteRead(field string) { t.reads.SetBit(t.reads, t.subtargets.numberOf(field), 1) }

func (s *subtargets) numberOf(field string) int {
	number, ok := s.numbers[field]
	if !ok {
		number = len(s.numbers)
		s.numbers[field], s.seen = number, append(s.seen, []flow.Values{s.initial[field]})
	}
	return number
}

// fingerprint returns a number for the value of each field, which is 0 for its initial one.
func (s *subtarget) fingerprint() []int {
	if s.valueNumbers == nil {
		for field := range s.fields {
			s.numberOf(field)
		}
		s.valueNumbers = make([]int, len(s.numbers))
		for field, values := range s.fields {
			number := s.numbers[field]
			i := slices.IndexFunc(s.seen[number], func(other flow.Values) bool { return slices.EqualFunc(values, other, (*flow.Value).Same) })
			if i < 0 {
				i, s.seen[number] = len(s.seen[number]), append(s.seen[number], values)
			}
			s.valueNumbers[number] = i
		}
	}
	return s.valueNumbers
}

// differenceFrom returns the fields in which another subtarget differs from the target's.
func (t *Target) differenceFrom(other *subtarget) *big.Int {
	difference := t.differences[other]
	if difference == nil {
		difference = new(big.Int)
		longer, shorter := t.subtarget.fingerprint(), other.fingerprint()
		if len(longer) < len(shorter) {
			longer, shorter = shorter, longer
		}
		for field, value := range longer {
			if field < len(shorter) && value != shorter[field] || field >= len(shorter) && value != 0 {
				difference.SetBit(difference, field, 1)
			}
		}
		t.differences[other] = difference
	}
	return difference
}
