package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var listReplacedByLet = &rules.Rule{
	ID:    "list-replaced-by-let",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A let replaces the Requires, Uses or Defs that is written beside it",
		Finds: "The `Requires<>` on a pattern's own `def` that an enclosing `let Predicates` replaces, when some CPU meets " +
			"the `let` and not the `Requires<>`. That is a note unless ordinary operations lead to the pattern there. " +
			"Also a `let Uses` or `let Defs` that " +
			"another `let` replaces in every instruction, with a list that lacks some of its registers.",
		Stage: rules.Silent,
		Consequence: "A `let` sets the whole list, and adds nothing to it. llc emits an instruction that the CPU lacks, or does not know " +
			"that an instruction reads or changes a register.",
		Cure: "Write all the elements in the one list that counts.",
		Example: rules.Example{
			File: "MyISAInstrInfo.td",
			Bad:  "let isCall = 1, Defs = [R5], Defs = [LR], Uses = [SP] in",
			Good: "let isCall = 1, Defs = [LR], Uses = [SP] in",
		},
	},
	Run: records.Check([]string{"gen-instr-info"}, func(m *isa.ISA, found *records.Findings) error {
		found.Supersedes = []string{patternLacksPredicate.ID}
		checkRegisterLists(m, "Uses", found)
		checkRegisterLists(m, "Defs", found)
		if !m.Feeds("gen-dag-isel") {
			return nil
		}
		return checkRequires(m, found)
	}),
}

// lostElements returns what a let has taken out of a list.
func lostElements(record *tdscan.Record, field string) (tdscan.Replacement, []*tdscan.Record) {
	kept, _ := record.Defs(field)
	if len(kept) == 0 { // to empty a list is meant
		return tdscan.Replacement{}, nil
	}
	replacement, ok := record.Replaced(field)
	if !ok || replacement.IsOverride {
		return replacement, nil
	}
	lost, _ := replacement.Lost.Defs()
	return replacement, slices.DeleteFunc(slices.Clone(lost), func(element *tdscan.Record) bool { return slices.Contains(kept, element) })
}

func describeReplacement(replacement tdscan.Replacement, field string, lost *tdscan.Record) diag.Finding {
	return diag.Finding{
		Message: fmt.Sprintf("%s is not in %s after all: a let replaces the whole list", isa.Label(lost), field),
		At:      diag.Label{Span: replacement.Written},
		Related: []diag.Label{{Span: replacement.By, Text: "this is the list that counts"}},
		Help:    "add " + isa.Label(lost) + " to the list that counts",
	}
}

func checkRegisterLists(m *isa.ISA, field string, found *records.Findings) {
	var counting map[source.Span]bool
	for _, inst := range m.Instructions() {
		replacement, lost := lostElements(inst.Record, field)
		kept, _ := inst.Defs(field)
		lost = slices.DeleteFunc(lost, func(register *tdscan.Record) bool {
			return slices.ContainsFunc(kept, func(other *tdscan.Record) bool { return m.Overlap(register, other) })
		})
		if len(lost) == 0 || !m.InUserFile(replacement.Written) {
			continue
		}
		if counting == nil {
			counting = assignmentsThatCount(m.Instructions(), field)
		}
		if !counting[replacement.At] {
			finding := describeReplacement(replacement, field, lost[0])
			finding.Consequence = fmt.Sprintf("LLVM would not know that the instruction %s %s",
				map[string]string{"Uses": "reads", "Defs": "changes"}[field], lost[0].Name())
			found.Add(inst.Record, field, finding)
		}
	}
}

func assignmentsThatCount(instructions []*td.Instruction, field string) map[source.Span]bool {
	counting := map[source.Span]bool{}
	for _, inst := range instructions {
		if registers, _ := inst.Defs(field); len(registers) > 0 {
			for _, assignment := range inst.Assignments(field) {
				counting[assignment.Span] = true
			}
		}
	}
	return counting
}

func checkRequires(m *isa.ISA, found *records.Findings) error {
	set := patterns.Of(m.Backend, m.Root)
	suspects := slices.DeleteFunc(slices.Clone(set.All), func(p *patterns.Pattern) bool {
		if !p.IsSound || p.Dropped != 0 || !p.Record.IsA("Requires") {
			return true
		}
		replacement, lost := lostElements(p.Record, "Predicates")
		return len(lost) == 0 || replacement.IsInherited || !m.InUserFile(replacement.Written)
	})
	if len(suspects) == 0 {
		return nil
	}
	return legalize.With(m.Backend, func(survey *legalize.Survey) {
		for _, targets := range survey.Targets {
			for _, pattern := range suspects {
				if targets[0].Patterns == set {
					checkLostPredicates(pattern, targets, found)
				}
			}
		}
	})
}

func checkLostPredicates(pattern *patterns.Pattern, targets []*lowering.Target, found *records.Findings) {
	replacement, lost := lostElements(pattern.Record, "Predicates")
	for _, predicate := range lost {
		exposed := slices.DeleteFunc(slices.Clone(targets), func(t *lowering.Target) bool {
			return t.Holds(predicate) != flow.No || t.Holds(pattern.Predicates()...) != flow.Yes
		})
		if len(exposed) == 0 {
			continue
		}
		finding, tree := describeReplacement(replacement, "Predicates", predicate), pattern.Sources[0]
		i := slices.IndexFunc(exposed, func(t *lowering.Target) bool {
			return tree.Find(isOutOfReach) == nil && isLegalOn(t, tree) && !hasRival(t, pattern)
		})
		if i >= 0 {
			finding.Consequence = "llc" + cpuFlag(exposed[i].CPU) + " would silently use the pattern, though " +
				isa.Label(predicate) + " is false there"
		} else {
			finding.Level, finding.Consequence = diag.Note, "the pattern would also apply on "+cpuList([]string{exposed[0].CPU})
		}
		found.Add(pattern.Record, "Predicates", finding)
		return
	}
}
