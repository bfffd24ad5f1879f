package tablegen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

// This file holds the checks of bad-schedule on the resources, aliases and variants of one model.

type modelChecker struct {
	*modelUses
	found *records.Findings
}

// refuse reports a field of a record. name is what the problem is about, and stands for a "…" of says.
func (c modelChecker) refuse(record *tdscan.Record, field, name, problem, help, says string) {
	c.found.Refuse(record, name, diag.Finding{
		Message: isa.Label(record) + " " + problem, At: diag.Label{Span: record.Where(field)}, Help: help,
	}, says, name)
}

func (c modelChecker) check(m *isa.ISA) {
	model := isa.Label(c.of)
	for _, pair := range c.repeats {
		kind := describers[0]
		if !pair[1].IsA(kind.class) {
			kind = describers[1]
		}
		operand, _ := pair[1].Def(kind.field)
		c.found.Refuse(pair[1], isa.Label(operand), diag.Finding{
			Message: model + " has a second " + kind.class + " for " + isa.Label(operand),
			At:      diag.Label{Span: pair[1].Span()},
			Related: []diag.Label{{Span: pair[0].Span(), Text: "the first"}},
			Help:    "remove one of the two",
		}, " already used in another "+kind.class)
	}
	if resources := slices.Concat(c.own["ProcResourceUnits"], c.own["ProcResGroup"]); !c.describesWrites() {
		if len(resources) > 0 && len(m.Derived("SchedVariant")) == 0 {
			c.refuse(c.of, "", "ProcResources", "has the resource "+isa.Label(resources[0])+", but no WriteRes",
				"add a WriteRes that uses it",
				"ProcResources without defining WriteRes SchedWriteRes")
		}
		return
	}
	c.checkResources()
	c.checkGroups()
	for _, write := range c.writes {
		c.checkCycles(write)
	}
	for _, alias := range c.aliased {
		operand, _ := alias.Def("MatchRW")
		c.refuse(alias, "MatchRW", isa.Label(operand), "is the second alias of "+isa.Label(operand)+" in "+model, "remove one of the two",
			" Ensure only one SchedAlias exists per RW.")
	}
	for _, variant := range c.variants {
		choices, state := variant.Defs("Variants")
		if state == tdscan.Present && len(choices) == 0 && modelOf(variant) == nil {
			c.refuse(variant, "Variants", "Variants", "has no SchedVar", "add one with NoSchedPred",
				"a matching predicate on any processor")
		}
		if slices.ContainsFunc(choices, func(choice *tdscan.Record) bool { return combinesNothing(choice.Field("Predicate")) }) {
			c.refuse(variant, "Variants", "Predicate", "has a predicate that combines an empty list", "use NoSchedPred",
				"Empty SchedPredicateCombiner is not allowed")
		}
	}
}

func combinesNothing(value tdscan.Value) bool {
	predicate, _ := value.Def()
	inner, state := predicate.List("Predicates")
	return predicate.IsA("SchedPredicateCombiner") && state == tdscan.Present && (len(inner) == 0 || slices.ContainsFunc(inner,
		combinesNothing))
}

// unitsOf returns the records that stand for a kind of resource in the model. There must be one.
func (c modelChecker) unitsOf(kind *tdscan.Record) []*tdscan.Record {
	if kind.IsA("ProcResourceUnits") || kind.IsA("ProcResGroup") && modelOf(kind) == c.of {
		return []*tdscan.Record{kind}
	}
	return slices.DeleteFunc(slices.Clone(c.own["ProcResourceUnits"]), func(units *tdscan.Record) bool {
		of, _ := units.Def("Kind")
		return of != kind
	})
}

func (c modelChecker) checkResources() {
	model, has := isa.Label(c.of), map[*tdscan.Record]bool{}
	add := func(write *tdscan.Record) {
		kinds, _ := write.Defs("ProcResources")
		for _, kind := range kinds {
			if has[kind] {
				continue
			}
			if name, units := isa.Label(kind), c.unitsOf(kind); len(units) == 0 && modelOf(write) == c.of {
				c.refuse(write, "ProcResources", name, "uses "+name+", which is not of "+model,
					"define it under `let SchedModel = "+model+"`",
					"No ProcessorResources associated with …")
			} else if len(units) > 1 {
				c.refuse(units[1], "Kind", name, "is the second of the kind "+name+" in "+model, "keep one",
					"Multiple ProcessorResourceUnits associated with …")
			}
			for ; kind != nil && !has[kind]; kind, _ = kind.Def("Super") {
				has[kind] = true
			}
		}
	}
	for _, write := range slices.Concat(c.own["WriteRes"], c.own["SchedWriteRes"]) {
		add(write)
	}
	for _, write := range slices.SortedFunc(maps.Keys(c.adopted), func(a, b *tdscan.Record) int { return cmp.Compare(a.Name(), b.Name()) }) {
		if modelOf(write) != c.of {
			add(write)
		}
	}
	// isListed tells whether this llvm-tblgen looks the resources up at all.
	checkHas := func(user *tdscan.Record, field string, isListed func() bool) {
		resources, _ := user.Defs(field)
		for _, resource := range resources {
			if !has[resource] && resource.IsA("ProcResourceUnits") && modelOf(resource) != c.of && isListed() {
				name := isa.Label(resource)
				c.refuse(user, field, name, "is used in "+model+", but its resource "+name+" is not of that model",
					"use the writes and the resources of "+model, "ProcResource def is not included in the ProcResources list for ")
				return
			}
		}
	}
	for _, write := range c.writes {
		if modelOf(write) != c.of {
			checkHas(write, "ProcResources", func() bool { return areSupported(write) })
		}
	}
	for _, group := range c.own["ProcResGroup"] {
		checkHas(group, "Resources", func() bool { return c.found.TblgenSays("ProcResourceSubUnits[] = {") })
	}
}

// checkGroups wants, for each two groups that share a unit, one that holds them both.
func (c modelChecker) checkGroups() {
	groups := c.own["ProcResGroup"]
	sets, places := make([]uint64, len(groups)), map[*tdscan.Record]int{}
	for i, group := range groups {
		units, state := group.Defs("Resources")
		for _, unit := range units {
			if _, ok := places[unit]; !ok {
				places[unit] = len(places)
			}
			sets[i] |= 1 << places[unit]
		}
		if state != tdscan.Present || len(places) > 64 { // LLVM's own masks hold no more
			return
		}
	}
	for j, second := range sets {
		for i, first := range sets[:j] {
			if both := first | second; first&second != 0 && !slices.ContainsFunc(sets, func(set uint64) bool { return set&both == both }) {
				c.refuse(groups[j], "Resources", "Resources", "overlaps "+isa.Label(groups[i])+", and no group holds both",
					"add a ProcResGroup with the units of both", " but no supergroup contains both.")
				return
			}
		}
	}
}

func (c modelChecker) checkCycles(write *tdscan.Record) {
	var cycles [3][]tdscan.Value
	for i, field := range [...]string{"ReleaseAtCycles", "AcquireAtCycles", "ResourceCycles"} {
		if cycles[i], _ = write.List(field); len(cycles[i]) == 0 {
			continue
		}
		if resources, state := write.Defs("ProcResources"); state == tdscan.Present && len(cycles[i]) != len(resources) &&
			areSupported(write) {
			c.refuse(write, field, field, fmt.Sprintf("has %d %s for %d resources", len(cycles[i]), field, len(resources)),
				"give one number for each resource", "size("+field+") != size(ProcResources)")
			return
		}
	}
	const field = "AcquireAtCycles"
	released, acquired := cycles[0], cycles[1]
	for i, cycle := range acquired {
		from, _ := cycle.Int()
		until, state := int64(1), tdscan.Present
		if i < len(released) {
			until, state = released[i].Int()
		}
		if state == tdscan.Present && from > until && areSupported(write) {
			c.refuse(write, field, field, fmt.Sprintf("takes a resource at cycle %d, but gives it back at %d", from, until),
				"ReleaseAtCycles counts from the issue of the instruction, not from AcquireAtCycles",
				"Inconsistent resource cycles: AcquireAtCycles <= ReleaseAtCycles must hold.")
		} else if from < 0 && areSupported(write) {
			c.refuse(write, field, field, "takes a resource before cycle 0", "count from 0", "must be a non-negative value.")
		}
	}
}

// checkItineraryMappings finds an itinerary class that two ItinRWs of the model have.
func (c modelChecker) checkItineraryMappings(s *isa.Schedule) {
	holders := map[*tdscan.Record]*tdscan.Record{}
	for _, mapping := range c.own["ItinRW"] {
		classes, _ := mapping.Defs("MatchedItinClasses")
		for _, class := range classes {
			if name := isa.Label(class); holders[class] != nil && holders[class] != mapping && s.HasItinerary(class) {
				c.refuse(mapping, "MatchedItinClasses", name, "is the second for "+name+" in "+isa.Label(c.of), "remove the class from one",
					"Duplicate itinerary class …")
			}
			holders[class] = mapping
		}
	}
}

// checkValidWrites finds a ReadAdvance that waits for a write which nothing has.
func checkValidWrites(m *isa.ISA, found *records.Findings, uses *scheduleUses) {
	var everUsed map[*tdscan.Record]bool
	for _, u := range uses.models {
		for _, advance := range slices.Concat(u.own["ReadAdvance"], u.own["SchedReadAdvance"]) {
			writes, _ := advance.Defs("ValidWrites")
			for _, write := range writes {
				if _, isUsed := u.meanings[write]; isUsed && len(u.aliases[write]) == 0 {
					continue
				}
				if everUsed == nil {
					everUsed = operandsInUse(m, uses)
				}
				if name := isa.Label(write); !everUsed[write] {
					modelChecker{u, found}.refuse(advance, "ValidWrites", name, "waits for "+name+", which no instruction has",
						"remove it from the list",
						"ReadAdvance referencing a ValidWrite that is not used by any instruction (…)")
				}
			}
		}
	}
}

// operandsInUse returns the writes and reads that an instruction, an InstRW, an ItinRW or an alias leads to, in any model.
func operandsInUse(m *isa.ISA, uses *scheduleUses) map[*tdscan.Record]bool {
	used := map[*tdscan.Record]bool{}
	var add func(operands ...*tdscan.Record)
	add = func(operands ...*tdscan.Record) {
		for _, operand := range operands {
			if used[operand] {
				continue
			}
			used[operand] = true
			for _, field := range []string{"Writes", "Variants", "Selected"} {
				inner, _ := operand.Defs(field)
				add(inner...)
			}
		}
	}
	for _, list := range uses.lists {
		add(list.operands...)
	}
	for _, record := range slices.Concat(m.Derived("InstRW"), m.Derived("ItinRW")) {
		operands, _ := record.Defs("OperandReadWrites")
		add(operands...)
	}
	for _, alias := range m.Derived("SchedAlias") {
		target, _ := alias.Def("AliasRW")
		add(target)
	}
	return used
}
