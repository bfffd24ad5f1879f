package mc

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/fixups"
	"backendlint/rules"
)

var fixupFieldMismatch = &rules.Rule{
	ID:    "fixup-field-mismatch",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A fixup patches other bits than those of its operand",
		Finds: "A PC-relative fixup, for which `applyFixup`, run on values that it accepts, sets a bit that lies in the field of none of its " +
			"operands, in any byte order. Only code that ORs computed bytes into `Data` can be run.",
		Stage:       rules.Silent,
		Consequence: "The fixup overwrites a neighbouring field, so a branch tests another register or becomes another instruction.",
		Cure:        "Give the kind's row of `MCFixupKindInfo` the first bit and the size of the operand's field.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "{\"fixup_myisa_branch16\", 0, 24, 0}",
			Good: "{\"fixup_myisa_branch16\", 0, 16, 0}",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		sites, err := sitesOf(p.Backend)
		for _, kind := range f.Kinds {
			i := slices.IndexFunc(sites[kind], func(s site) bool { return s.isOnly && s.isRelative })
			if i < 0 {
				continue
			}
			s := sites[kind][i]
			for _, backend := range f.Backends {
				written := writtenBits(f, backend, kind)
				if written == nil || slices.ContainsFunc(sites[kind], func(other site) bool { return other.holds(written) }) {
					continue
				}
				finding := diag.Finding{
					Subject: kind.Name,
					Message: fmt.Sprintf("%s patches bits outside $%s, which is bits %s of %s", kind.Name, s.field.Name, s.field.Mask,
						s.encoding.Name()),
					At:          diag.Label{Span: kind.Span},
					Related:     []diag.Label{{Span: s.Step.Node.Span, Text: "created here"}, {Span: s.encoding.Span(), Text: "for this"}},
					Consequence: "once the assembler resolves it, it would silently overwrite other fields of the instruction",
					Help:        "give it the first bit and the size of the field\n" + encoding.Picture(s.field.Mask, s.encoding),
				}
				if tables, _ := f.Tables(); len(tables) > 0 && kind.Index < len(tables[0].Rows) {
					finding.At.Span = tables[0].Rows[kind.Index].At
				}
				report(p, finding)
			}
		}
		return err
	}),
}

// writtenBits returns the bits that applyFixup sets for values that it takes, by byte, or nil if they are not known.
func writtenBits(f *fixups.Fixups, backend *cxx.Object, kind *fixups.Kind) map[int64]uint8 {
	const alignment, smallest, largest = 16, 6, 31
	// With no check of the range, only a small value is sure to be within it.
	widest := smallest
	if f.Patch(backend, kind, true, farAway).MayRefuse {
		widest = largest
	}
	written := map[int64]uint8{}
	for width := smallest; width <= widest; width++ {
		patch := f.Patch(backend, kind, true, 1<<width-alignment)
		if patch.MayRefuse {
			break
		}
		if patch.Bytes == nil {
			return nil
		}
		for index, bits := range patch.Bytes {
			written[index] |= bits
		}
	}
	return written
}

// holds reports whether the field has all the bits, if the instruction is stored in either byte order, in units of any size.
func (s site) holds(written map[int64]uint8) bool {
	offset, isKnown := s.Offset.Int()
	if !isKnown || s.encoding.Length()%8 != 0 {
		return true
	}
	size := int64(s.encoding.Length() / 8)
	orders := []func(i int64) int64{
		func(i int64) int64 { return i },
		func(i int64) int64 { return size - 1 - i },
		func(i int64) int64 { return i ^ 1 },
		func(i int64) int64 { return (size - 1 - i) ^ 1 },
	}
	return slices.ContainsFunc(orders, func(byteAt func(int64) int64) bool {
		for index, bits := range written {
			for bit := range 8 {
				if bits>>bit&1 != 0 && !s.field.Mask.Has(int(byteAt(offset+index))*8+bit) {
					return false
				}
			}
		}
		return true
	})
}
