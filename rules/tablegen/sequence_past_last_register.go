package tablegen

import (
	"errors"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var sequencePastLastRegister = &rules.Rule{
	ID:    "sequence-past-last-register",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A sequence names a register that does not exist",
		Finds: "A `(sequence \"R%u\", from, to)` in a register class, a tuple or a list of callee-saved registers that makes a " +
			"name with no def. Both ends are included.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"No def named '…'"},
		Cure:        "End the sequence at the last register's number, and leave out registers that have other names.",
		Example:     rules.Example{File: registersFile, Bad: "\"R%u\", 1, 12)", Good: "\"R%u\", 1, 11)"},
	},
	Run: records.Check(isa.RegisterReaders, func(m *isa.ISA, found *records.Findings) error {
		for _, set := range registerSets(m) {
			err := setError(m, set)
			if missing, ok := errors.AsType[*td.NoSuchRegisterError](err); ok && missing.Set == set && m.Complete() {
				found.Add(set, missing.Name, diag.Finding{
					Message:     "a sequence in " + isa.Label(set) + " names " + missing.Name + ", which is not defined",
					At:          diag.Label{Span: m.Locate(set, missing.Field, "sequence")},
					Consequence: records.Refused("No def named '" + missing.Name + "'"),
					Help:        "a sequence includes both of its ends: stop before " + missing.Name + ", or define it",
				})
			}
		}
		return nil
	}),
}
