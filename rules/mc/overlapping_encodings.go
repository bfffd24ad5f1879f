package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var overlappingEncodings = &rules.Rule{
	ID:    "overlapping-encodings",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Some words are the machine code of two instructions",
		Finds: "Instructions of one decoder table whose encodings are not equal, and that `-gen-disassembler` cannot tell apart. " +
			"Also two that patterns select under the same `Predicates`, when one has a register where the other has any number: " +
			"they are of two formats and share an opcode. A special case that only fixes operands of a general form is deliberate.",
		Stage:       rules.Silent,
		Consequence: "The machine runs one instruction in place of the other, or `-gen-disassembler` fails.",
		Says:        []string{conflictIsFatal, "Decoding Conflict:"},
		Cure:        "Give one another opcode. Encodings that a mode tells apart go in different `DecoderNamespace`s.",
		Example:     rules.Example{File: instructionsFile, Bad: "AluRR<0x11, \"sub\"", Good: "AluRR<0x08, \"sub\""},
	},
	Run: onEncodings(emitterAndDecoder, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		reported := map[*encoding.Encoding]bool{}
		add := func(first, second *encoding.Encoding, finding diag.Finding) {
			reported[first], reported[second] = true, true
			finding.At, finding.Related = diag.Label{Span: second.Span()}, []diag.Label{{Span: first.Span(), Text: "the other"}}
			finding.Help = "give one of them another opcode\n" + encoding.Picture(first.Mask.And(second.Mask), first, second)
			found.Add(second.Record, "", finding)
		}
		// So many are no slips of the pen: a class leaves something out.
		defer func() {
			if len(reported) > 4 {
				found.Concerns = func(*tdscan.Record, string) bool { return false }
			}
		}()
		if m.Feeds("gen-disassembler") {
			for _, group := range set.Conflicts() {
				if hasTwins(group) || slices.ContainsFunc(group, func(e *encoding.Encoding) bool { return e.Overflow != nil }) {
					continue
				}
				first, second := closestPair(group)
				finding := diag.Finding{
					Level:       diag.Warning,
					Message:     "the decoder cannot tell " + second.Name() + " from " + first.Name(),
					Consequence: "the disassembler would decode neither: Decoding Conflict",
					Rung:        rules.Disassembles,
				}
				if found.TblgenSays(conflictIsFatal) {
					finding.Level, finding.Consequence = diag.Error, records.Refused(conflictIsFatal)
				}
				add(first, second, finding)
			}
		}
		isSelected := func(e *encoding.Encoding) bool {
			isWhole := e.Unresolved.IsEmpty() && e.Significant().Len() <= e.Length() // a wrong Size is a mistake of its own
			return isWhole && e.StandsForItself() && !isUnfinished(e) && len(selectedNodes(e)) > 0
		}
		for _, table := range set.Tables(isSelected) {
			table.Overlaps(func(a, b *encoding.Encoding) {
				if reported[b] || !hasRegisterInNumber(m, a, b) && !hasRegisterInNumber(m, b, a) || !runInOneMode(a, b) || !set.IsUsed() {
					return
				}
				add(a, b, diag.Finding{
					Message:     b.Name() + " and " + a.Name() + " have different formats, but the same opcode",
					Consequence: "llc would silently emit machine code for one that also means the other",
				})
			})
		}
	}),
}

// closestPair returns the two of a group that differ in the fewest fixed bits, since the others only share their branch of the decoder.
func closestPair(group []*encoding.Encoding) (first, second *encoding.Encoding) {
	fewest := encoding.MaxWidth + 1
	for i, later := range group {
		for _, earlier := range group[:i] {
			if count := earlier.Value.Xor(later.Value).And(earlier.Mask).And(later.Mask).Count(); count < fewest {
				first, second, fewest = earlier, later, count
			}
		}
	}
	return first, second
}

// hasTwins reports whether two of a group are equal, which is a mistake of its own and explains the conflict.
func hasTwins(group []*encoding.Encoding) bool {
	seen := map[[2]encoding.Bits]bool{}
	return slices.ContainsFunc(group, func(e *encoding.Encoding) bool {
		key := [2]encoding.Bits{e.Mandatory(), e.Value.And(e.Mandatory())}
		again := seen[key]
		seen[key] = true
		return again && e.Unresolved.IsEmpty()
	})
}

// hasRegisterInNumber reports whether general takes every word of special, with a number in bits where that has a register.
func hasRegisterInNumber(m *isa.ISA, special, general *encoding.Encoding) bool {
	if general.Mask == special.Mask || !general.Mask.AndNot(special.Mask).IsEmpty() || !general.Unset.And(special.Significant()).IsEmpty() {
		return false
	}
	return slices.ContainsFunc(special.Fields, func(register encoding.Field) bool {
		return m.TypeOf(special.OperandOf(register)).Class != nil && slices.ContainsFunc(general.Fields, func(number encoding.Field) bool {
			operand := general.OperandOf(number)
			isNumber := operand.Type.IsA("Operand") && len(operand.Parts()) == 0
			return isNumber && number.Mask != register.Mask && !number.Mask.And(register.Mask).IsEmpty()
		})
	})
}
