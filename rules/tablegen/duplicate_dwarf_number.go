package tablegen

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var duplicateDwarfNumber = &rules.Rule{
	ID:    "duplicate-dwarf-number",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "Two unrelated registers have one DWARF number",
		Finds: "Two registers with the same first number in `DwarfRegNum`. Registers that overlap, are halves of one, or are " +
			"two names for one, rightly share it. Pairs are not checked. Numbers in a row are one finding.",
		Stage:       rules.Silent,
		Consequence: "Unwind tables and debug information name one register in place of the other.",
		Cure:        "Give each register the number that the ABI gives it.",
		Example:     rules.Example{File: registersFile, Bad: "DwarfRegNum<[13]>;\ndef SP", Good: "DwarfRegNum<[14]>;\ndef SP"},
	},
	Run: records.Check(registerInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		clashes := sameDwarfNumbers(m)
		slices.SortStableFunc(clashes, func(a, b clash) int { return cmp.Compare(dwarfNumber(a.second), dwarfNumber(b.second)) })
		var finding diag.Finding
		for i, c := range clashes {
			// Numbers in a row are one range that starts in the wrong place.
			if i == 0 || dwarfNumber(c.second) != dwarfNumber(clashes[i-1].second)+1 {
				finding = diag.Finding{
					Message:     fmt.Sprintf("%s has the same DWARF number as %s, %d", c.second.Name(), c.first.Name(), dwarfNumber(c.second)),
					At:          diag.Label{Span: c.second.Where("DwarfNumbers")},
					Related:     []diag.Label{{Span: c.first.Span(), Text: "the first"}},
					Consequence: "an unwinder or a debugger would take one for the other",
					Help:        "give each register the number that the ABI gives it",
				}
			}
			found.Add(c.second, "", finding)
		}
		return nil
	}),
}

func dwarfNumber(register *tdscan.Record) int64 {
	number, _ := isa.DwarfNumber(register)
	return number
}

// sameDwarfNumbers keeps one clash for each chain of sub-registers. A pair has a number only by convention.
func sameDwarfNumbers(m *isa.ISA) []clash {
	var kept, sameRegister []clash
	for _, c := range findClashes(m.Registers(), isa.DwarfNumber, areDistinct(m)) {
		overlaps := func(other clash) bool { return m.Overlap(other.second, c.second) }
		if isa.IsComposite(c.first) || isa.IsComposite(c.second) || areHalves(m, c) || slices.ContainsFunc(kept, overlaps) {
			continue
		}
		kept = append(kept, c)
		first, _ := isa.HWEncoding(c.first)
		second, _ := isa.HWEncoding(c.second)
		if first == second && m.Sets(c.second, "HWEncoding") && slices.Equal(c.first.Superclasses(), c.second.Superclasses()) {
			sameRegister = append(sameRegister, c)
		}
	}
	// One register that has both numbers of another is that register; a whole bank with the numbers of another is a mistake.
	return slices.DeleteFunc(kept, func(c clash) bool { return len(sameRegister) <= 2 && slices.Contains(sameRegister, c) })
}

// areHalves reports whether two registers are both parts of the one whose number they have.
func areHalves(m *isa.ISA, c clash) bool {
	return slices.ContainsFunc(m.Registers(), func(whole *tdscan.Record) bool {
		parts := m.Parts(whole)
		return len(parts) > 2 && slices.Contains(parts, c.first) && slices.Contains(parts, c.second) && dwarfNumber(whole) == dwarfNumber(c.first)
	})
}
