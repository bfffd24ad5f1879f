package mc

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var overlappingFields = &rules.Rule{
	ID:    "overlapping-fields",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Two fields of an encoding claim the same bits",
		Finds: "A `let Inst{…}` that cuts into an earlier one, or that buries an operand which the same class has placed. To " +
			"refine a constant, or to replace a field from a subclass, is deliberate.",
		Stage:       rules.Silent,
		Consequence: "The later `let` wins, and the earlier field silently loses bits.",
		Cure:        "Give each field its own bits.",
		Example:     rules.Example{File: formatsFile, Bad: "let Inst{16-13} = rt;", Good: "let Inst{15-12} = rt;"},
	},
	Run: onEncodings(emitter, func(_ *isa.ISA, set *encoding.Set, found *records.Findings) {
		found.Supersedes = []string{"operand-not-encoded", "undecodable-operand", "duplicate-encoding", "overlapping-encodings"}
		// The records of one def have the same lets, but for the rare one that a defm adds.
		byDef := map[source.Span][]overlap{}
		for _, e := range set.All {
			overlaps, ok := byDef[e.Holder.Statement()]
			if !ok {
				overlaps = findOverlaps(e)
				byDef[e.Holder.Statement()] = overlaps
			}
			for _, o := range overlaps {
				var written, marked encoding.Bits
				for _, index := range o.shared {
					written.Set(index)
					marked.Set(e.Position(index))
				}
				if bits := "Inst{" + written.String() + "}"; set.IsUsed() {
					found.Add(e.Record, bits, diag.Finding{
						Message: fmt.Sprintf("%s of %s holds both `%s` and `%s`", bits, e.Name(), isa.Excerpt(o.earlier.Value),
							isa.Excerpt(o.later.Value)),
						At:          diag.Label{Span: o.later.Name, Text: "this wins"},
						Related:     []diag.Label{{Span: o.earlier.Name, Text: "over this"}},
						Consequence: "llc would silently drop those bits of the earlier field",
						Help:        "give each field its own bits\n" + encoding.Picture(marked, e),
					})
				}
			}
		}
	}),
}

// overlap is two lets of Inst that claim the same bits, so that the later damages the earlier.
type overlap struct {
	earlier, later tdscan.Assignment
	shared         []int
}

func findOverlaps(e *encoding.Encoding) []overlap {
	if e.IsVariableLength || !e.Holder.SetsBitTwice("Inst") {
		return nil
	}
	lets := slices.DeleteFunc(e.Holder.Assignments("Inst"), func(a tdscan.Assignment) bool { return a.Bits == nil })
	var found []overlap
	owner := make([]int, e.Width) // the let that last set each bit, from 1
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
			if o := (overlap{lets[i], later, shared}); o.isMistake(e) {
				found = append(found, o)
			}
		}
	}
	return found
}

// isMistake lets bits be refined: by a let inside an earlier one, or by one that replaces earlier ones whole from a subclass.
// What is left is a let that cuts another, and one that takes bits from an operand of the same body.
func (o overlap) isMistake(e *encoding.Encoding) bool {
	isInside, buries := len(o.shared) == len(o.later.Bits), len(o.shared) == len(o.earlier.Bits)
	sameBody := o.earlier.Owner == o.later.Owner && o.earlier.Enclosing == o.later.Enclosing
	lost, added := placedOperand(e, o.earlier), placedOperand(e, o.later)
	switch {
	case lost == added:
		return false
	case !isInside && !buries:
		// A let that is out of place leaves an unset bit beside it.
		below, above := slices.Min(o.later.Bits)-1, slices.Max(o.later.Bits)+1
		return sameBody && !o.earlier.IsNumber || e.Unset.Has(e.Position(below)) || e.Unset.Has(e.Position(above))
	case buries:
		return sameBody && lost != ""
	default:
		return sameBody && lost != "" && added != "" && !o.later.IsSlice
	}
}

// placedOperand returns the name of the operand that a let puts into Inst, or "".
func placedOperand(e *encoding.Encoding, let tdscan.Assignment) string {
	operands, _ := e.Operands()
	name := let.ValueName
	if name != "" && (isa.IndexOf(operands, name) >= 0 || e.FieldNamed(name) != nil) && e.Holder.Field(name).State() == tdscan.Unset {
		return name
	}
	return ""
}
