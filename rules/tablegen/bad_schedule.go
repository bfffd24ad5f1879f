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

var badSchedule = &rules.Rule{
	ID:    "bad-schedule",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "A scheduling model contradicts itself",
		Finds: "An `instregex` that matches no instruction; two `InstRW`s of one model for one instruction; two `WriteRes` or " +
			"`ReadAdvance` of one model for one operand; a list of cycles of another length than its resources.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"instregex has no matches:",
			"Overlapping InstRW definition for",
			"already used in another",
			"Expected a single … definition",
			"Inconsistent … cycles: size(",
			"Inconsistent resource cycles",
		},
		Cure: "Describe each instruction and each operand once in each model.",
		Example: rules.Example{
			File: rootFile,
			Bad: "def M : SchedMachineModel { let CompleteModel = 0; }\ndef : InstRW<[], (instregex \"DIV\")> { let SchedModel = M; " +
				"}\ndef : ProcessorModel<\"tiny\", M, []>;",
			Good: "def : ProcessorModel<\"tiny\", NoSchedModel, []>;",
		},
	},
	Run: records.Check([]string{"gen-subtarget"}, func(m *isa.ISA, found *records.Findings) error {
		s := m.Schedule()
		for _, of := range s.Models {
			if m.Complete() {
				checkOverrides(m, found, s, of)
			}
		}
		for _, kind := range describers {
			first := map[[2]*tdscan.Record]*tdscan.Record{}
			for _, record := range m.Own(kind.class) {
				of, _ := record.Def("SchedModel")
				subject, _ := record.Def(kind.field)
				if key := [2]*tdscan.Record{of, subject}; first[key] == nil {
					first[key] = record
				} else if of != nil && subject != nil {
					found.Refuse(record, isa.Label(subject), diag.Finding{
						Message: isa.Label(of) + " has a second " + kind.class + " for " + isa.Label(subject),
						At:      diag.Label{Span: record.Span()},
						Related: []diag.Label{{Span: first[key].Span(), Text: "the first"}},
						Help:    "remove one of the two",
					}, " already used in another "+kind.class)
				}
			}
		}
		for _, record := range m.Own("ProcWriteResources") {
			resources, state := record.List("ProcResources")
			for _, field := range []string{"ReleaseAtCycles", "AcquireAtCycles", "ResourceCycles"} {
				cycles, _ := record.List(field)
				if state == tdscan.Present && len(cycles) > 0 && len(cycles) != len(resources) && isUsedWrite(m, s, record) {
					found.Refuse(record, field, diag.Finding{
						Message: fmt.Sprintf("%s has %d %s for %d resources", isa.Label(record), len(cycles), field, len(resources)),
						At:      diag.Label{Span: record.Where(field)},
						Help:    "give one number for each resource",
					}, "size("+field+") != size(ProcResources)")
				}
			}
		}
		checkCycleOrder(m, found, s)
		for _, single := range []string{"RetireControlUnit", "LoadQueue", "StoreQueue"} {
			seen := map[*tdscan.Record]bool{}
			for _, record := range m.Own(single) {
				of, _ := record.Def("SchedModel")
				if of != nil && seen[of] {
					found.Refuse(record, single, diag.Finding{
						Message: isa.Label(of) + " has a second " + single, At: diag.Label{Span: record.Span()}, Help: "remove one of the two",
					}, "Expected a single "+single+" definition")
				}
				seen[of] = true
			}
		}
		return s.Unknown
	}),
}

func checkCycleOrder(m *isa.ISA, found *records.Findings, s *isa.Schedule) {
	for _, record := range m.Own("ProcWriteResources") {
		acquired, _ := record.List("AcquireAtCycles")
		released, _ := record.List("ReleaseAtCycles")
		for i := range min(len(acquired), len(released)) {
			from, _ := acquired[i].Int()
			if until, state := released[i].Int(); state == tdscan.Present && from > until && isUsedWrite(m, s, record) {
				found.Refuse(record, "AcquireAtCycles", diag.Finding{
					Message: fmt.Sprintf("%s takes a resource at cycle %d, but gives it back at %d", isa.Label(record), from, until),
					At:      diag.Label{Span: record.Where("AcquireAtCycles")},
					Help:    "ReleaseAtCycles counts from the issue of the instruction, not from AcquireAtCycles",
				}, "Inconsistent resource cycles: AcquireAtCycles <= ReleaseAtCycles must hold.")
			}
		}
	}
}

func checkOverrides(m *isa.ISA, found *records.Findings, s *isa.Schedule, of *tdscan.Record) {
	holders := make([]*tdscan.Record, len(s.Instructions))
	refusesOverlap := !isa.IsClear(of, "FullInstRWOverlapCheck")
	for _, override := range s.Overrides[of] {
		for _, pattern := range override.Unmatched {
			found.Refuse(override.Record, pattern, diag.Finding{
				Message: fmt.Sprintf("the instregex %q matches no instruction", pattern),
				At:      diag.Label{Span: m.Locate(override.Record, "Instrs", pattern)},
				Help:    "correct or remove it; it must match from the start of a name",
			}, "instregex has no matches: …", pattern)
		}
		reported := false
		for _, i := range override.Matches {
			if holders[i] != nil && refusesOverlap && !reported {
				name := s.Instructions[i].Name()
				reported = true
				found.Refuse(override.Record, name, diag.Finding{
					Message: isa.Label(of) + " has a second InstRW for " + name,
					At:      diag.Label{Span: override.Where("Instrs")},
					Related: []diag.Label{{Span: holders[i].Where("Instrs"), Text: "the first"}},
					Help:    "narrow one of the two",
				}, "Overlapping InstRW definition for …", name)
			}
			holders[i] = override.Record
		}
	}
}

// isUsedWrite reports whether an InstRW, or an instruction that the model has no InstRW for, names a write. No other is checked.
func isUsedWrite(m *isa.ISA, s *isa.Schedule, resources *tdscan.Record) bool {
	write, _ := resources.Def("WriteType")
	write = cmp.Or(write, resources)
	of, _ := resources.Def("SchedModel")
	names := func(record *tdscan.Record, field string) bool {
		list, _ := record.Defs(field)
		return slices.Contains(list, write)
	}
	covered := map[*tdscan.Record]bool{}
	for _, override := range s.Overrides[of] {
		if names(override.Record, "OperandReadWrites") {
			return true
		}
		for _, i := range override.Matches {
			covered[s.Instructions[i]] = true
		}
	}
	return slices.Contains(s.Models, of) &&
		slices.ContainsFunc(m.Derived("Instruction"), func(inst *tdscan.Record) bool { return !covered[inst] && names(inst, "SchedRW") })
}
