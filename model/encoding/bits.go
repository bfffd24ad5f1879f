package encoding

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// MaxWidth is the number of bits in the longest encoding that is read.
const MaxWidth = 256

// Bits is a set of positions in an encoding, or a number that wide. Bit 0 is the lowest.
type Bits [MaxWidth / 64]uint64

// Range returns the width bits from low up.
func Range(low, width int) Bits {
	var b Bits
	for i := range b {
		from, to := min(max(low-64*i, 0), 64), min(max(low+width-64*i, 0), 64)
		b[i] = (1<<to - 1) &^ (1<<from - 1)
	}
	return b
}

// Has reports whether a bit is set.
func (b Bits) Has(i int) bool { return i >= 0 && i < MaxWidth && b[i/64]>>(i%64)&1 != 0 }

// Set sets a bit.
func (b *Bits) Set(i int) { b[i/64] |= 1 << (i % 64) }

// And returns the bits that both have.
func (b Bits) And(c Bits) Bits { return Bits{b[0] & c[0], b[1] & c[1], b[2] & c[2], b[3] & c[3]} }

// Or returns the bits that either has.
func (b Bits) Or(c Bits) Bits { return Bits{b[0] | c[0], b[1] | c[1], b[2] | c[2], b[3] | c[3]} }

// Xor returns the bits that just one has.
func (b Bits) Xor(c Bits) Bits { return Bits{b[0] ^ c[0], b[1] ^ c[1], b[2] ^ c[2], b[3] ^ c[3]} }

// AndNot returns the bits of b that c lacks.
func (b Bits) AndNot(c Bits) Bits {
	return Bits{b[0] &^ c[0], b[1] &^ c[1], b[2] &^ c[2], b[3] &^ c[3]}
}

// IsEmpty reports whether no bit is set.
func (b Bits) IsEmpty() bool { return b == Bits{} }

// Count returns how many bits are set.
func (b Bits) Count() int {
	return bits.OnesCount64(b[0]) + bits.OnesCount64(b[1]) + bits.OnesCount64(b[2]) + bits.OnesCount64(b[3])
}

// Len returns the position just past the highest bit that is set.
func (b Bits) Len() int {
	for i := len(b) - 1; i >= 0; i-- {
		if b[i] != 0 {
			return 64*i + bits.Len64(b[i])
		}
	}
	return 0
}

// Runs yields the lowest bit and the width of each run of set bits, from the lowest.
func (b Bits) Runs() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for low, end := 0, b.Len(); low < end; low++ {
			width := 0
			for b.Has(low + width) {
				width++
			}
			if width > 0 && !yield(low, width) {
				return
			}
			low += width
		}
	}
}

// Extract packs the bits of b that mask selects, up to 64, into a number.
func (b Bits) Extract(mask Bits) uint64 {
	var number uint64
	for i := mask.Len() - 1; i >= 0; i-- {
		if mask.Has(i) {
			if number <<= 1; b.Has(i) {
				number |= 1
			}
		}
	}
	return number
}

// Hex writes the lowest width bits as a number.
func (b Bits) Hex(width int) string {
	digits := fmt.Sprintf("%016x%016x%016x%016x", b[3], b[2], b[1], b[0])
	return "0x" + digits[len(digits)-max(1, (width+3)/4):]
}

// String writes the positions as TableGen does: "31-24, 3".
func (b Bits) String() string {
	var runs []string
	for low, width := range b.Runs() {
		if width == 1 {
			runs = append(runs, fmt.Sprint(low))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", low+width-1, low))
		}
	}
	slices.Reverse(runs)
	return strings.Join(runs, ", ")
}
