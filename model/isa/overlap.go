package isa

import (
	"slices"
	"strings"

	"backendlint/tdscan"
)

// Overlap is two lets of Inst that claim the same bits, so that the later damages the earlier.
type Overlap struct {
	Earlier, Later tdscan.Assignment
	Low, High      int
}

// Overlaps returns the lets that overlap by mistake. To refine bits is deliberate: a let inside
// an earlier one, or one that replaces earlier ones whole from a subclass. What is left is a let that
// cuts another, and one that takes bits from an operand of the same body.
func (m *ISA) Overlaps(e *Encoding) []Overlap {
	// The records of one def have the same lets, but for the rare one that a defm adds.
	return m.overlaps.Value(e.Statement(), e.findOverlaps)
}

func (e *Encoding) findOverlaps() []Overlap {
	if !e.SetsBitTwice("Inst") {
		return nil
	}
	lets := slices.DeleteFunc(e.Assignments("Inst"), func(a tdscan.Assignment) bool { return a.Bits == nil })
	var found []Overlap
	owner := make([]int, len(e.Layout)) // the let that last set each bit, from 1
	for j, later := range lets {
		var hit []int
		for _, bit := range later.Bits {
			if i := owner[bit] - 1; i >= 0 && !slices.Contains(hit, i) {
				hit = append(hit, i)
			}
			owner[bit] = j + 1
		}
		for _, i := range hit {
			shared := slices.DeleteFunc(slices.Clone(later.Bits), func(bit int) bool { return !slices.Contains(lets[i].Bits, bit) })
			if e.damages(lets[i], later, len(shared)) {
				found = append(found, Overlap{lets[i], later, slices.Min(shared), slices.Max(shared)})
			}
		}
	}
	return found
}

func (e *Encoding) damages(earlier, later tdscan.Assignment, shared int) bool {
	inside, buries := shared == len(later.Bits), shared == len(earlier.Bits)
	sameBody := earlier.Owner == later.Owner && earlier.Enclosing == later.Enclosing
	lost, added := e.operandIn(earlier), e.operandIn(later)
	switch {
	case lost == added:
		return false
	case !inside && !buries:
		return sameBody && !isLiteral(earlier) || e.isBesideGap(later)
	case buries:
		return sameBody && lost != ""
	default:
		return sameBody && lost != "" && added == later.Value.Text()
	}
}

func isLiteral(let tdscan.Assignment) bool {
	first := let.Value.Text()[0]
	return '0' <= first && first <= '9'
}

// isBesideGap reports whether a let has an unset bit next to it, as one that is out of place leaves.
func (e *Encoding) isBesideGap(let tdscan.Assignment) bool {
	below, above := slices.Min(let.Bits)-1, slices.Max(let.Bits)+1
	return below >= 0 && e.Layout[below] == '?' || above < len(e.Layout) && e.Layout[above] == '?'
}

// fieldIn returns the value of a let without its range of bits.
func fieldIn(let tdscan.Assignment) string {
	name, _, _ := strings.Cut(let.Value.Text(), "{")
	return strings.TrimSpace(name)
}

// operandIn returns the name of the operand that a let puts into Inst, or "".
func (e *Encoding) operandIn(let tdscan.Assignment) string {
	name := fieldIn(let)
	if operands, _ := e.Operands(); name != "" && (IndexOf(operands, name) >= 0 || e.Field(name) != nil) && e.Record.Field(name).State() == tdscan.Unset {
		return name
	}
	return ""
}
