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

var incompleteSchedule = &rules.Rule{
	ID:    "incomplete-schedule",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "A scheduling model leaves out instructions or resources",
		Finds: "In a `SchedMachineModel` that a processor uses and whose `CompleteModel` is not cleared, an instruction with no " +
			"`SchedRW`, itinerary or `InstRW`. In any model that has a `WriteRes`, a `SchedWrite` or `SchedRead` that an " +
			"instruction uses and that the model does not describe. Variants and aliases are not followed.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"No schedule information for instruction '…'",
			"lacks information for '…'",
			"Incomplete schedule model",
			"Processor does not define resources for",
		},
		Cure: "Describe the instruction, or set `CompleteModel = 0` while the model grows. Give each `SchedWrite` a `WriteRes` " +
			"in every model.",
		Example: rules.Example{
			File: rootFile,
			Bad:  "def M : SchedMachineModel;\ndef : ProcessorModel<\"tiny\", M, []>;",
			Good: "def : ProcessorModel<\"tiny\", NoSchedModel, []>;",
		},
	},
	Run: records.Check([]string{"gen-subtarget"}, func(m *isa.ISA, found *records.Findings) error {
		s := m.Schedule()
		if s.Unknown != nil || m.Doubt() != nil {
			return s.Unknown
		}
		hasOverride := make([]bool, len(s.Instructions))
		covered := map[*tdscan.Record][]bool{}
		for of, overrides := range s.Overrides {
			covered[of] = make([]bool, len(s.Instructions))
			for _, override := range overrides {
				for _, i := range override.Matches {
					covered[of][i], hasOverride[i] = true, true
				}
			}
		}
		uses, bare := scheduleUses(m, s)
		for _, of := range s.Models {
			isCovered := func(i int) bool { return covered[of] != nil && covered[of][i] }
			if complete, _ := of.Bool("CompleteModel"); complete {
				missing := slices.DeleteFunc(slices.Clone(bare), func(i int) bool {
					return isCovered(i) || !needsSchedule(s, s.Instructions[i], of, hasOverride[i])
				})
				reportUnscheduled(found, s, of, missing)
			}
			described, unsupported := describedIn(m, of)
			// The generator stops reading an instruction's list at what the model calls Unsupported.
			isRead := func(i int) bool {
				list, _ := s.Instructions[i].Defs("SchedRW")
				return !isCovered(i) && !slices.ContainsFunc(list, func(r *tdscan.Record) bool { return unsupported[r] })
			}
			for _, use := range uses {
				if described == nil || described[use.record] {
					continue
				}
				if i := slices.IndexFunc(use.instructions, isRead); i >= 0 {
					name := isa.Label(use.record)
					found.Refuse(of, name, diag.Finding{
						Message: isa.Label(of) + " does not describe " + name + ", which " + s.Instructions[use.instructions[i]].Name() + " uses",
						At:      diag.Label{Span: of.Span()},
						Related: []diag.Label{{Span: use.record.Span(), Text: "defined here"}},
						Help:    "add a WriteRes or a ReadAdvance for it, under `let SchedModel = " + isa.Label(of) + "`",
					}, "Processor does not define resources for …", name)
				}
			}
		}
		return nil
	}),
}

// scheduleUse is a plain SchedWrite or SchedRead, and the instructions that have it.
type scheduleUse struct {
	record       *tdscan.Record
	instructions []int
}

// scheduleUses also returns the instructions that have no SchedWrite.
func scheduleUses(m *isa.ISA, s *isa.Schedule) (uses []*scheduleUse, bare []int) {
	// What a variant or an alias stands for depends on the model, and may replace the instruction's whole list.
	isIndirect := map[*tdscan.Record]bool{}
	for _, alias := range m.Derived("SchedAlias") {
		of, _ := alias.Def("MatchRW")
		isIndirect[of] = true
	}
	for _, record := range slices.Concat(m.Derived("SchedVariant"), m.Derived("WriteSequence")) {
		isIndirect[record] = true
	}
	byRecord := map[*tdscan.Record]*scheduleUse{}
	for i, inst := range s.Instructions {
		list, _ := inst.Defs("SchedRW")
		if !slices.ContainsFunc(list, func(r *tdscan.Record) bool { return r.IsA("SchedWrite") }) {
			bare = append(bare, i)
			continue
		}
		if slices.ContainsFunc(list, func(r *tdscan.Record) bool { return isIndirect[r] || r.Anonymous() }) {
			continue
		}
		for _, record := range list {
			if byRecord[record] == nil {
				byRecord[record] = &scheduleUse{record: record}
				if record.InUser() && !record.IsA("SchedWriteRes") && !record.IsA("SchedReadAdvance") {
					uses = append(uses, byRecord[record])
				}
			}
			byRecord[record].instructions = append(byRecord[record].instructions, i)
		}
	}
	return uses, bare
}

// describedIn returns the writes and reads that a model has a WriteRes or a ReadAdvance for, or nil if it has no WriteRes.
func describedIn(m *isa.ISA, of *tdscan.Record) (described, unsupported map[*tdscan.Record]bool) {
	described, unsupported = map[*tdscan.Record]bool{}, map[*tdscan.Record]bool{}
	for _, kind := range describers {
		for _, record := range m.Derived(kind.class) {
			if in, _ := record.Def("SchedModel"); in == of {
				subject, _ := record.Def(kind.field)
				described[subject], unsupported[subject] = true, !isa.IsClear(record, "Unsupported")
			}
		}
		if len(described) == 0 {
			return nil, nil
		}
	}
	return described, unsupported
}

var describers = []struct{ class, field string }{{"WriteRes", "WriteType"}, {"ReadAdvance", "ReadType"}}

// needsSchedule is for an instruction with no SchedWrite, and no InstRW in this model.
func needsSchedule(s *isa.Schedule, inst, of *tdscan.Record, hasOverride bool) bool {
	predicates, _ := inst.Defs("Predicates")
	leavesOut := func(model *tdscan.Record) bool {
		unsupported, _ := model.Defs("UnsupportedFeatures")
		return slices.ContainsFunc(predicates, func(p *tdscan.Record) bool { return slices.Contains(unsupported, p) })
	}
	if leavesOut(of) || !isa.IsClear(inst, "hasNoSchedulingInfo") {
		return false
	}
	if itinerary, _ := inst.Def("Itinerary"); itinerary != nil && itinerary.Name() != "NoItinerary" {
		// Any itinerary would do until about when models gained FullInstRWOverlapCheck.
		itineraries, _ := of.Def("Itineraries")
		stages, _ := itineraries.List("IID")
		return len(stages) == 0 && of.Field("FullInstRWOverlapCheck").State() == tdscan.Present
	}
	reads, state := inst.List("SchedRW")
	// Older versions ask for an instruction with no information at all only in the first model.
	return hasOverride || len(reads) > 0 || state == tdscan.Unset && !slices.ContainsFunc(s.Models, leavesOut)
}

func reportUnscheduled(found *records.Findings, s *isa.Schedule, of *tdscan.Record, missing []int) {
	if len(missing) == 0 {
		return
	}
	first := s.Instructions[missing[0]]
	finding := diag.Finding{
		Message: isa.Label(of) + " is a CompleteModel, but has nothing for " + first.Name(),
		At:      diag.Label{Span: of.Where("CompleteModel")},
		Related: []diag.Label{{Span: first.Span(), Text: "the instruction"}},
		Help:    "give the instruction a SchedRW, an InstRW or hasNoSchedulingInfo; or add `let CompleteModel = 0;` to the model",
	}
	if len(missing) > 1 {
		finding.Message += fmt.Sprintf(" and %d more", len(missing)-1)
	} else if first.InUser() {
		finding.At, finding.Related = diag.Label{Span: first.Span()}, []diag.Label{{Span: of.Span(), Text: "the model"}}
	}
	found.Refuse(of, "CompleteModel", finding, "Incomplete schedule model")
}
