package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var resultRegisterCalleeSaved = &rules.Rule{
	ID:    "result-register-callee-saved",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A register that returns a result is callee-saved",
		Finds: "A register that the convention of `LowerReturn` assigns by type alone, and that is in the list that " +
			"`getCalleeSavedRegs` ends by returning; or that it assigns under a condition, and that is in every list. A backend " +
			"that calls `disableCalleeSavedRegister` is left alone.",
		Stage:       rules.Silent,
		Consequence: "The epilogue restores the register's old value over the result.",
		Cure:        "Take the register out of the `CalleeSavedRegs`.",
		Example:     rules.Example{File: conventionsFile, Bad: "(add LR, FP, R1, R8", Good: "(add LR, FP, R8"},
	},
	Run: records.Check(conventions, func(m *isa.ISA, found *records.Findings) error {
		saved := m.UsualCalleeSaved()
		if saved == nil || len(cxx.Of(m.Backend).CallsOf("disableCalleeSavedRegister")) > 0 {
			return nil
		}
		members := m.MemberRecords(saved)
		for _, convention := range m.Own("CallingConv") {
			always := slices.DeleteFunc(isa.OrdinaryRegisters(convention), func(r *tdscan.Record) bool { return !m.IsAlwaysCalleeSaved(r) })
			results := append(isa.AssignedRegisters(convention, isByTypeAlone), always...)
			both := isa.Labels(slices.DeleteFunc(slices.Clone(members), func(r *tdscan.Record) bool {
				return !slices.ContainsFunc(results, func(result *tdscan.Record) bool { return m.Overlap(result, r) })
			}))
			if len(both) > 0 && m.PlacesResults(convention) {
				found.Add(saved, both[0], diag.Finding{
					Message:     saved.Name() + " preserves " + rules.List(both) + ", where " + convention.Name() + " returns results",
					At:          diag.Label{Span: m.Locate(saved, "SaveList", both[0])},
					Related:     []diag.Label{{Span: convention.Span(), Text: "the convention"}},
					Consequence: "llc would silently restore the old value over the result",
					Help:        "take " + rules.List(both) + " out of " + saved.Name(),
				})
			}
		}
		return nil
	}),
}

// isByTypeAlone accepts the actions of a convention that are under no condition but the type.
func isByTypeAlone(action *tdscan.Record) bool {
	return action.IsA("CCIfType") || !action.IsA("CCPredicateAction")
}
