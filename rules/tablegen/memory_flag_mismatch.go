package tablegen

import (
	"fmt"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var memoryFlagMismatch = &rules.Rule{
	ID:    "memory-flag-mismatch",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "mayLoad or mayStore contradicts a pattern",
		Finds: "An instruction with `mayLoad = 0` or `mayStore = 0` that a pattern selects for a load or a store, and one with" +
			" `mayStore = 1` whose own pattern stores nothing.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"Pattern doesn't match mayLoad = …",
			"Pattern doesn't match mayStore = …",
			"pattern may load, but mayLoad isn't set",
			"pattern may store, but mayStore isn't set",
		},
		Cure:    "Set the flag as the pattern says, or leave it unset so that it is inferred.",
		Example: rules.Example{File: instructionsFile, Bad: "let mayLoad = 0 in def LDW :", Good: "def LDW :"},
	},
	Run: records.Check(isa.PatternReaders, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		found.Fix = func(instructions []*tdscan.Record, part string) []diag.Edit {
			flag, value, _ := strings.Cut(part, " = ")
			if value == "1" {
				return nil // the pattern may as well be what is wrong
			}
			return m.SetFlags(instructions, "1", flag)
		}
		effectsOf, reported := m.EffectsReader(), map[*td.Instruction]bool{}
		for _, s := range m.Selections() {
			inst := s.Instruction
			if inst == nil || reported[inst] {
				continue
			}
			loads, loadsState := inst.Bool("mayLoad")
			stores, storesState := inst.Bool("mayStore")
			if loadsState != tdscan.Present && storesState != tdscan.Present {
				continue
			}
			var flag, value, does string
			switch effects := effectsOf(s); {
			case storesState == tdscan.Present && !stores && effects.Stores && (!s.IsPat || !effects.HasSideEffects && !effects.Partial):
				flag, value, does = "mayStore", "0", "stores"
			case storesState == tdscan.Present && stores && !effects.Stores && !effects.Partial && !s.IsPat:
				flag, value, does = "mayStore", "1", "stores nothing"
			case loadsState == tdscan.Present && !loads && effects.Loads && (!s.IsPat || !effects.Stores && !effects.Partial):
				flag, value, does = "mayLoad", "0", "loads"
			}
			if flag == "" || !s.IsAlone() {
				continue
			}
			reported[inst] = true
			found.Add(inst.Record, flag+" = "+value, diag.Finding{
				Message:     fmt.Sprintf("%s has %s = %s, but a pattern that selects it %s", inst.Name(), flag, value, does),
				At:          diag.Label{Span: inst.Where(flag)},
				Related:     []diag.Label{{Span: s.Record.Where(s.Field()), Text: "the pattern"}},
				Consequence: records.Refused("Pattern doesn't match " + flag + " = " + value),
				Help:        "set " + flag + " as the pattern says",
			})
		}
		return nil
	}),
}
