package tablegen

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var duplicateRegisterEncoding = &rules.Rule{
	ID:    "duplicate-register-encoding",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "Two registers of a class have one HWEncoding",
		Finds: "Two registers that an encoded operand can be, and whose `HWEncoding` is the same or unset, when " +
			"`getMachineOpValue` reads it. Registers that overlap or have one asm name rightly share a number, and so do " +
			"the extra ones of a class in which every number is taken.",
		Stage:       rules.Silent,
		Consequence: "The assembly is right, and the object uses one register in place of the other.",
		Cure:        "Give each register its number in `HWEncoding`.",
		Example:     rules.Example{File: registersFile, Bad: "", Good: "let HWEncoding{3-0} = num;"},
	},
	Run: records.Check(emitter, func(m *isa.ISA, found *records.Findings) error {
		seen := map[*tdscan.Record]bool{}
		for _, class := range encodedClasses(m) {
			for _, clash := range sameNumbers(m, class) {
				second := clash.second
				if seen[second] {
					continue
				}
				seen[second] = true
				value, _ := isa.HWEncoding(second)
				finding := diag.Finding{
					Message: fmt.Sprintf("%s has the same HWEncoding as %s, %d, and both are in %s",
						second.Name(), clash.first.Name(), value, class.Name()),
					At:          diag.Label{Span: second.Where("HWEncoding")},
					Related:     []diag.Label{{Span: clash.first.Span(), Text: "the first"}},
					Consequence: "llc would silently encode both as the same register",
					Help:        "give each register its own number",
				}
				if !m.Sets(second, "HWEncoding") {
					finding.Message = fmt.Sprintf("%s has no HWEncoding, so it is encoded as %s is", second.Name(), clash.first.Name())
					finding.At.Span, finding.Help = m.BaseOf(second, "Register"), "add `let HWEncoding = …;` with the register's number"
				}
				found.Add(second, "", finding)
			}
		}
		return nil
	}),
}

// encodedClasses returns the classes of the register operands that reach Inst with no EncoderMethod.
func encodedClasses(m *isa.ISA) []*tdscan.Record {
	classes := map[*tdscan.Record]bool{}
	for _, e := range encoding.Of(m).All {
		operands, _ := e.Operands()
		for _, field := range e.Fields {
			if field.Operand < 0 {
				continue
			}
			if kind := m.TypeOf(operands[field.Operand]); !kind.HasEncoder && !classes[kind.Class] && e.StandsForItself() {
				classes[kind.Class] = true
			}
		}
	}
	return classesAmong(m, classes)
}

// sameNumbers returns the registers of a class that the emitter cannot tell apart. Where the numbers in use fill their bits, or are
// scattered as those of system registers are, the extra registers are other names or stand-ins. So are several at 0, and pairs.
func sameNumbers(m *isa.ISA, class *tdscan.Record) []clash {
	members := m.MemberRecords(class)
	clashes := findClashes(members, isa.HWEncoding, areDistinct(m))
	if len(clashes) == 0 || isa.IsClear(class, "isAllocatable") || !encoding.Of(m).UsesHWEncoding() {
		return nil
	}
	holders, highest := map[int64]int{}, int64(0)
	for _, register := range members {
		number, _ := isa.HWEncoding(register)
		holders[number], highest = holders[number]+1, max(highest, number)
	}
	used, lowest := int64(len(holders)), slices.Min(slices.Collect(maps.Keys(holders)))
	switch {
	case used == 1:
		return clashes
	case used == 1<<bits.Len64(uint64(highest)) || used*2 < highest-lowest: //nolint:gosec // it is not negative
		return nil
	}
	return slices.DeleteFunc(clashes, func(c clash) bool {
		number, _ := isa.HWEncoding(c.second)
		return number == 0 && holders[0] > 2 || isa.IsComposite(c.second)
	})
}
