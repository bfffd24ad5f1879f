package tablegen

import (
	"slices"

	"backendlint/model"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// modelUses is what -gen-subtarget finds when it follows every SchedRW, InstRW and ItinRW of one model through aliases, variants and
// sequences. bad-schedule and incomplete-schedule share it.
type modelUses struct {
	of *tdscan.Record
	// own holds the model's records, by class.
	own map[string][]*tdscan.Record
	// describers holds the WriteRes or ReadAdvance of each SchedWrite and SchedRead.
	describers map[*tdscan.Record]*tdscan.Record
	// repeats holds the first describer of an operand, and a later one.
	repeats [][2]*tdscan.Record
	// undescribed holds the writes and reads that are used and have none.
	undescribed []scheduleUse
	// writes holds the WriteRes and SchedWriteRes that are used.
	writes []*tdscan.Record
	// variants holds the SchedVariants that are used.
	variants []*tdscan.Record
	// aliased holds the SchedAliases that are one too many.
	aliased []*tdscan.Record
	// adopted holds the writes whose resources the generator adds to the model, whichever they belong to.
	adopted map[*tdscan.Record]bool

	aliases  map[*tdscan.Record][]*tdscan.Record // of all models, by MatchRW
	meanings map[*tdscan.Record]meaning
}

// scheduleUse is a SchedWrite or SchedRead, and the first instruction, InstRW or ItinRW that has it.
type scheduleUse struct{ operand, user *tdscan.Record }

// meaning is what a SchedWrite or SchedRead comes to in one model.
type meaning struct {
	writes     []*tdscan.Record
	hasVariant bool
	// isUnsupported is for a read. The generator looks at no later read of the list.
	isUnsupported bool
}

// operandList is a SchedRW or an OperandReadWrites.
type operandList struct {
	operands []*tdscan.Record
	user     *tdscan.Record
}

// scheduleUses is what all models share.
type scheduleUses struct {
	models []*modelUses
	// lists holds each distinct SchedRW. The generator checks them in every model, whatever its InstRWs cover.
	lists []operandList
	// bare holds the instructions that have no SchedWrite, as indexes of Schedule.Instructions.
	bare []int
}

var scheduleUsesOf = td.PerRoot(func(b *model.Backend, root *td.Root) *scheduleUses {
	m, all := isa.For(b, root), &scheduleUses{}
	s := m.Schedule()
	seen := map[[6]*tdscan.Record]bool{}
	for i, inst := range s.Instructions {
		list, _ := inst.Defs("SchedRW")
		if !slices.ContainsFunc(list, isWrite) {
			all.bare = append(all.bare, i)
		}
		var key [6]*tdscan.Record
		if copy(key[:], list) < len(list) || !seen[key] {
			seen[key], all.lists = true, append(all.lists, operandList{list, inst})
		}
	}
	aliases, byRecord := map[*tdscan.Record][]*tdscan.Record{}, map[*tdscan.Record]*modelUses{}
	for _, alias := range m.Derived("SchedAlias") {
		operand, _ := alias.Def("MatchRW")
		aliases[operand] = append(aliases[operand], alias)
	}
	for _, of := range s.Models {
		byRecord[of] = &modelUses{
			of: of, aliases: aliases, own: map[string][]*tdscan.Record{},
			adopted: map[*tdscan.Record]bool{},
		}
		all.models = append(all.models, byRecord[of])
	}
	for _, class := range classesOfAModel {
		for _, record := range m.Derived(class) {
			if u := byRecord[modelOf(record)]; u != nil {
				u.own[class] = append(u.own[class], record)
			}
		}
	}
	for _, u := range all.models {
		u.followAll(s, all.lists)
	}
	return all
})

var classesOfAModel = []string{"WriteRes", "SchedWriteRes", "ReadAdvance", "SchedReadAdvance", "ItinRW", "ProcResourceUnits",
	"ProcResGroup"}

var describers = []struct{ class, field string }{{"WriteRes", "WriteType"}, {"ReadAdvance", "ReadType"}}

func isWrite(operand *tdscan.Record) bool { return operand.IsA("SchedWrite") }

func modelOf(record *tdscan.Record) *tdscan.Record {
	of, _ := record.Def("SchedModel")
	return of
}

// describesWrites reports whether the generator makes tables for the model. If not, it follows nothing.
func (u *modelUses) describesWrites() bool {
	return len(u.own["WriteRes"])+len(u.own["SchedWriteRes"])+len(u.own["ItinRW"]) > 0
}

// applies reports whether an alias or a variant holds in the model.
func (u *modelUses) applies(record *tdscan.Record) bool {
	of, state := record.Def("SchedModel")
	return of == u.of || state == tdscan.Unset
}

func (u *modelUses) followAll(s *isa.Schedule, common []operandList) {
	described := len(u.own["WriteRes"]) + len(u.own["ReadAdvance"])
	u.describers = make(map[*tdscan.Record]*tdscan.Record, described)
	u.meanings = make(map[*tdscan.Record]meaning, described+len(u.own["SchedWriteRes"]))
	for _, kind := range describers {
		for _, record := range u.own[kind.class] {
			operand, _ := record.Def(kind.field)
			if u.describers[operand] != nil && operand != nil {
				u.repeats = append(u.repeats, [2]*tdscan.Record{u.describers[operand], record})
				continue
			}
			u.describers[operand] = record
		}
	}
	if !u.describesWrites() {
		return
	}
	scratch := meaning{writes: make([]*tdscan.Record, 0, 32)}
	for _, list := range common {
		u.followList(scratch, list.operands, list.user)
	}
	for _, override := range s.Overrides[u.of] {
		operands, _ := override.Defs("OperandReadWrites")
		u.followList(scratch, operands, override.Record)
	}
	for _, mapping := range u.own["ItinRW"] {
		classes, _ := mapping.Defs("MatchedItinClasses")
		if operands, _ := mapping.Defs("OperandReadWrites"); slices.ContainsFunc(classes, s.GoesByItinerary) {
			u.adopt(u.followList(scratch, operands, mapping))
		} else {
			u.adopt(meaning{writes: operands})
		}
	}
}

// followList adds to all what a list comes to.
func (u *modelUses) followList(all meaning, operands []*tdscan.Record, user *tdscan.Record) meaning {
	for _, operand := range operands {
		if all.isUnsupported && !isWrite(operand) {
			continue
		}
		part := u.follow(operand, user)
		all = meaning{append(all.writes, part.writes...), all.hasVariant || part.hasVariant, all.isUnsupported || part.isUnsupported}
	}
	if all.hasVariant {
		u.adopt(all)
	}
	return all
}

func (u *modelUses) adopt(m meaning) {
	for _, write := range m.writes {
		u.adopted[write] = true
	}
}

func (u *modelUses) follow(operand, user *tdscan.Record) meaning {
	m, isKnown := u.meanings[operand]
	if !isKnown {
		u.meanings[operand] = m // against a cycle
		m = u.resolve(operand, user)
		u.meanings[operand] = m
	}
	return m
}

func (u *modelUses) resolve(operand, user *tdscan.Record) (m meaning) {
	var aliases []*tdscan.Record
	for _, alias := range u.aliases[operand] {
		if u.applies(alias) {
			aliases = append(aliases, alias)
		}
	}
	describer := u.describers[operand]
	switch isVariant := operand.IsA("SchedVariant") && u.applies(operand); {
	case len(aliases) > 1 && isWrite(operand):
		u.aliased = append(u.aliased, aliases[1])
	case len(aliases) > 0:
		if target, _ := aliases[0].Def("AliasRW"); target != nil && isWrite(target) == isWrite(operand) {
			return u.follow(target, user)
		}
	case isVariant:
		u.variants, m.hasVariant = append(u.variants, operand), true
		choices, _ := operand.Defs("Variants")
		for _, choice := range choices {
			selected, _ := choice.Defs("Selected")
			part := u.followList(meaning{}, selected, operand)
			m.writes, m.isUnsupported = append(m.writes, part.writes...), m.isUnsupported || part.isUnsupported
		}
	case operand.IsA("WriteSequence"):
		steps, _ := operand.Defs("Writes")
		for _, step := range steps {
			part := u.follow(step, operand)
			if m.writes, m.hasVariant = append(m.writes, part.writes...), m.hasVariant || part.hasVariant; !areSupported(part.writes...) {
				break
			}
		}
	case operand.IsA("SchedWriteRes"), operand.IsA("SchedReadAdvance"):
		return u.use(operand)
	case describer != nil:
		return u.use(describer)
	case operand.InUser() && !slices.ContainsFunc(u.aliases[operand], u.mayLend):
		u.undescribed = append(u.undescribed, scheduleUse{operand, user})
	}
	return m
}

// mayLend reports whether the generator may take another model's alias: at the last step, it goes by the model of the target.
func (u *modelUses) mayLend(alias *tdscan.Record) bool {
	target, _ := alias.Def("AliasRW")
	return modelOf(target) == nil || modelOf(target) == u.of
}

func (u *modelUses) use(describer *tdscan.Record) meaning {
	if !describer.IsA("ProcWriteResources") {
		return meaning{isUnsupported: !areSupported(describer)}
	}
	u.writes = append(u.writes, describer)
	return meaning{writes: slices.Clip(u.writes[len(u.writes)-1:])}
}

// areSupported reports whether the generator reads the resources and the cycles of each of some writes or reads.
func areSupported(describers ...*tdscan.Record) bool {
	return !slices.ContainsFunc(describers, func(describer *tdscan.Record) bool { return !isa.IsClear(describer, "Unsupported") })
}
