package mc

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/fixups"
	"backendlint/model/isa"
	"backendlint/rules"
)

var fixupFieldMismatch = &rules.Rule{
	ID:    "fixup-field-mismatch",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "A fixup patches other bits than those of its operand",
		Finds: "A PC-relative fixup, for which `applyFixup`, run on values that it accepts, sets a bit that lies in the field of " +
			"none of its operands, in any byte order, or outside that of a branch which it is created for. The fixup of a branch that " +
			"drops short distances, and a branch whose encoder creates only fixups that are narrower than its field. " +
			"Only code that ORs computed bytes into `Data` can be run.",
		Stage: rules.Silent,
		Consequence: "The fixup overwrites a neighbouring field, so a branch tests another register or becomes another instruction. " +
			"An encoder that expects another kind of expression may crash.",
		Cure: "Give the kind's row of `MCFixupKindInfo` the first bit and the size of the operand's field.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "{\"fixup_myisa_branch16\", 0, 24, 0}",
			Good: "{\"fixup_myisa_branch16\", 0, 16, 0}",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		sites, err := sitesOf(p.Backend)
		for _, kind := range f.Kinds {
			for _, backend := range f.Backends {
				if s, problem, consequence := findMisfit(f, backend, kind, sites[kind]); problem != "" {
					reportMisfit(p, f, s, problem, consequence)
				}
			}
		}
		checkNarrowFixups(p, f, sites)
		return err
	}),
}

// findMisfit returns a site that a kind does not suit, with what the kind does to its field.
func findMisfit(f *fixups.Fixups, backend *cxx.Object, kind *fixups.Kind, sites []site) (s site, problem, consequence string) {
	const near, far = 48, 48 << 16
	sure := slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return !s.isOnly || !s.isRelative })
	if len(sure) == 0 {
		return site{}, "", ""
	}
	written := writtenBits(f, backend, kind)
	holds := func(s site) bool { return s.holds(written, orderings...) }
	setsBits := func(distance int64) bool {
		patch := f.Patch(backend, kind, true, distance)
		return patch.Bytes == nil || patch.MayRefuse || slices.Max(append(slices.Collect(maps.Values(patch.Bytes)), 0)) != 0
	}
	for _, s := range sure {
		switch {
		case written == nil:
		case !slices.ContainsFunc(sites, holds) || s.isBranch() && !holds(s):
			return s, "patches bits outside", "once the assembler resolves it, it would silently overwrite other fields of the instruction"
		case s.isBranch() && !setsBits(near) && setsBits(far):
			return s, "drops the low bits of the distance in", "a short branch would silently go to itself"
		}
	}
	return site{}, "", ""
}

func reportMisfit(p *rules.Pass, f *fixups.Fixups, s site, problem, consequence string) {
	finding := diag.Finding{
		Subject:     s.kind.Name,
		Message:     fmt.Sprintf("%s %s $%s, which is bits %s of %s", s.kind.Name, problem, s.field.Name, s.field.Mask, s.encoding.Name()),
		At:          diag.Label{Span: s.kind.Span},
		Related:     []diag.Label{{Span: s.Step.Node.Span, Text: "created here"}, {Span: s.encoding.Span(), Text: "for this"}},
		Consequence: consequence,
		Help:        "create a kind that has the first bit and the size of the field\n" + encoding.Picture(s.field.Mask, s.encoding),
	}
	if tables, _ := f.Tables(); len(tables) > 0 && s.kind.Index < len(tables[0].Rows) {
		finding.At.Span = tables[0].Rows[s.kind.Index].At
	}
	report(p, finding)
}

// checkNarrowFixups finds the target of a branch or a call that has no EncoderMethod, where getMachineOpValue has no fixup for it.
func checkNarrowFixups(p *rules.Pass, f *fixups.Fixups, sites map[*fixups.Kind][]site) {
	tables, _ := f.Tables()
	general := createdBy(f, "")
	if len(tables) == 0 || len(general) == 0 || len(tables[0].Rows) != len(f.Kinds) {
		return
	}
	widest := int64(0)
	for _, c := range general {
		kind := f.KindOf(c.Kind)
		if kind == nil || tables[0].Rows[kind.Index].Bits <= 0 {
			return
		}
		widest = max(widest, tables[0].Rows[kind.Index].Bits)
	}
	all, _ := isa.Of(p.Backend)
	for _, s := range sites[f.KindOf(general[0].Kind)] {
		isSelected := func(m *isa.ISA) bool { return m.IsSelected(s.encoding.Instruction) }
		takesLabel := s.isBranch() || s.encoding.Is("isCall") && len(s.encoding.Fields) == 1
		if takesLabel && isa.IsEmpty(s.operand, "EncoderMethod") && int64(s.field.Mask.Count()) > widest && slices.ContainsFunc(all, isSelected) {
			report(p, diag.Finding{
				Level:   diag.Warning,
				Subject: isa.Label(s.operand),
				Message: fmt.Sprintf("%s has no EncoderMethod, and getMachineOpValue creates no fixup as wide as its %d bits in %s",
					isa.Label(s.operand), s.field.Mask.Count(), s.encoding.Name()),
				At:          diag.Label{Span: s.operand.Span()},
				Related:     []diag.Label{{Span: s.Step.Node.Span, Text: fmt.Sprintf("this fills at most %d bits", widest)}},
				Consequence: "a label there would get the fixup of something else, or stop llc at -filetype=obj",
				Help:        "give it an EncoderMethod that creates a fixup of its own\n" + encoding.Picture(s.field.Mask, s.encoding),
			})
		}
	}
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

// byteOrdering gives the byte of the number that is stored i-th, in an instruction of size bytes.
type byteOrdering func(i, size int64) int64

func littleEndian(i, _ int64) int64 { return i }
func bigEndian(i, size int64) int64 { return size - 1 - i }

// orderings has either byte order, of the whole instruction or within its 16-bit units.
var orderings = []byteOrdering{
	littleEndian, bigEndian, func(i, _ int64) int64 { return i ^ 1 }, func(i, size int64) int64 { return bigEndian(i, size) ^ 1 },
}

// holds reports whether the field has all the bits, if the instruction is stored in one of some orders.
func (s site) holds(written map[int64]uint8, orders ...byteOrdering) bool {
	offset, isKnown := s.Offset.Int()
	if !isKnown || s.encoding.Length()%8 != 0 {
		return true
	}
	size := int64(s.encoding.Length() / 8)
	return slices.ContainsFunc(orders, func(byteAt byteOrdering) bool {
		for index, bits := range written {
			for bit := range 8 {
				if bits>>bit&1 != 0 && !s.field.Mask.Has(int(byteAt(offset+index, size))*8+bit) {
					return false
				}
			}
		}
		return true
	})
}
