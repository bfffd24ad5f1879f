package tablegen

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var badSubregisterIndex = &rules.Rule{
	ID:    "bad-subregister-index",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "A SubRegIndex does not fit its register",
		Finds: "An index whose offset and size reach past the widest class of a register that uses it. As an error: a register" +
			" whose `SubRegs` and `SubRegIndices` differ in length, or that has an index twice.",
		Stage:       rules.Silent,
		Consequence: "Debug information describes bits that the register does not have, and code that asks for the range is misled.",
		Says:        []string{"SubRegs and SubRegIndices must have the same size", "appears twice in Register"},
		Cure:        "The arguments are `SubRegIndex<size, offset>`, in bits. Give one index for each sub-register.",
		Example: rules.Example{
			File: registersFile,
			Bad:  "def low : SubRegIndex<16, 32>;\ndef W : Register<\"w\">;\nlet SubRegs = [W], SubRegIndices = [low] in\ndef R7 :",
			Good: "def R7 :",
		},
	},
	Run: records.Check(registerInfo, func(m *isa.ISA, found *records.Findings) error {
		sizes, seen := m.RegisterSizes(), map[*tdscan.Record]bool{}
		for _, register := range m.Own("Register") {
			subs, subsState := register.Defs("SubRegs")
			indices, state := register.Defs("SubRegIndices")
			if state == tdscan.Present && subsState == tdscan.Present && len(subs) != len(indices) {
				found.Add(register, "", diag.Finding{
					Level:       diag.Error,
					Message:     fmt.Sprintf("%s has %d SubRegs, but %d SubRegIndices", register.Name(), len(subs), len(indices)),
					At:          diag.Label{Span: register.Where("SubRegIndices")},
					Consequence: records.Refused("SubRegs and SubRegIndices must have the same size"),
					Help:        "give one index for each sub-register",
				})
				found.Concerns = records.Always
				continue
			}
			for i, index := range indices {
				if slices.Index(indices, index) < i {
					found.Refuse(register, "", diag.Finding{
						Level:   diag.Error,
						Message: register.Name() + " has the index " + isa.Label(index) + " twice",
						At:      diag.Label{Span: register.Where("SubRegIndices")},
						Help:    "give each sub-register an index of its own",
					}, "SubRegIndex … appears twice in Register …", isa.Label(index), register.Name())
				}
				if size, end := sizes[register.Name()], isa.EndOf(index); size > 0 && end > size && !seen[index] {
					seen[index] = true
					found.Add(index, "", diag.Finding{
						Message:     fmt.Sprintf("%s reaches bit %d, but %s has only %d bits", isa.Label(index), end-1, register.Name(), size),
						At:          diag.Label{Span: index.Span()},
						Related:     []diag.Label{{Span: register.Span(), Text: "the register"}},
						Consequence: "debug information would describe bits that do not exist",
						Help:        "the arguments are SubRegIndex<size, offset>, in bits",
					})
				}
			}
		}
		return nil
	}),
}
