package mc

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var valueTooWide = &rules.Rule{
	ID:    "value-too-wide",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary:     "A number in an encoding does not fit its bits",
		Finds:       "An integer that is given to a `bits<N>` too narrow for it, and that should reach `Inst`.",
		Stage:       rules.Silent,
		Consequence: "llvm-tblgen leaves those bits unresolved without a word, and the emitter writes zeros for them.",
		Says:        []string{conflictIsFatal},
		Cure:        "Correct the number, or widen the argument and its place in `Inst`.",
		Example:     rules.Example{File: instructionsFile, Bad: "AluRR<0x108,", Good: "AluRR<0x08,"},
	},
	Run: onEncodings(emitterAndDecoder, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		found.Concerns = records.Always
		found.Supersedes = []string{"duplicate-encoding", "overlapping-encodings"}
		for _, e := range set.All {
			o := e.Overflow
			if o == nil {
				continue
			}
			isDecoded := m.Feeds("gen-disassembler") && e.IsDecoded()
			consequence := "llc would silently write zeros in their place"
			switch isInGroup := func(group []*encoding.Encoding) bool { return slices.Contains(group, e) }; {
			case isDecoded && slices.ContainsFunc(set.Conflicts(), isInGroup) && found.TblgenSays(conflictIsFatal):
				consequence = records.Refused(conflictIsFatal)
			case set.IsUsed():
			case isDecoded:
				consequence = "the disassembler would take any value in those bits for " + e.Name()
			default:
				continue
			}
			at := o.Span
			if !m.InUserFile(at) {
				at = e.Span()
			}
			found.Add(e.Record, o.Target, diag.Finding{
				Message:     fmt.Sprintf("%#x does not fit in the %d bits of %s, in the encoding of %s", o.Value, o.Width, o.Target, e.Name()),
				At:          diag.Label{Span: at},
				Consequence: consequence,
				Help:        "correct the number, or widen " + o.Target + "\n" + encoding.Picture(e.Unresolved, e),
			})
		}
	}),
}
