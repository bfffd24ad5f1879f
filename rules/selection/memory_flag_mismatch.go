package selection

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var memoryFlagMismatch = &rules.Rule{
	ID:    "memory-flag-mismatch",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "mayLoad, mayStore or hasSideEffects contradicts a pattern",
		Finds: "An instruction with one of these flags clear that a pattern selects for a load, a store or a node with side " +
			"effects, and one with `mayStore = 1` whose pattern stores nothing. A flag that is unset is taken from the " +
			"instruction's own pattern, and must then suit the others.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"Pattern doesn't match mayLoad = …",
			"Pattern doesn't match mayStore = …",
			"Pattern doesn't match hasSideEffects = …",
			"pattern may load, but mayLoad isn't set",
			"pattern may store, but mayStore isn't set",
			"pattern has side effects, but hasSideEffects isn't set",
		},
		Cure:    "Set the flag as the pattern says, or leave it unset so that it is inferred.",
		Example: rules.Example{File: instructionsFile, Bad: "let mayLoad = 0 in def LDW :", Good: "def LDW :"},
	},
	Run: onPatterns(isa.PatternReaders, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		found.Concerns = records.Always
		found.Fix = func(instructions []*tdscan.Record, part string) []diag.Edit {
			if flag, isClear := strings.CutSuffix(part, " = 0"); isClear {
				return m.SetFlags(instructions, "1", flag)
			}
			return nil // the pattern may as well be what is wrong
		}
		check := flagCheck{found: found, first: map[*tdscan.Record]*patterns.Pattern{}, reported: map[*tdscan.Record]bool{}}
		for _, p := range set.All {
			if p.IsSound && p.Dropped == 0 {
				check.pattern(p)
			}
		}
	}),
}

// effectFlags is in the order in which one flag excuses the next.
var effectFlags = []struct {
	name, does, unset string
	in                func(patterns.Effects) bool
}{
	{"hasSideEffects", "has side effects", "pattern has side effects", func(e patterns.Effects) bool { return e.HasSideEffects }},
	{"mayStore", "stores", "pattern may store", func(e patterns.Effects) bool { return e.Stores }},
	{"mayLoad", "loads", "pattern may load", func(e patterns.Effects) bool { return e.Loads }},
}

type flagCheck struct {
	found *records.Findings
	// first holds the instructions that have a pattern of their own, from which their unset flags come.
	first    map[*tdscan.Record]*patterns.Pattern
	reported map[*tdscan.Record]bool
}

func (c flagCheck) pattern(p *patterns.Pattern) {
	var effects patterns.Effects
	for _, source := range p.Sources {
		effects = effects.Or(source.Effects())
	}
	if !p.IsPat {
		c.first[p.Record] = p
		c.ownPattern(p, p.Sources[0].Effects())
	}
	if effects == (patterns.Effects{}) {
		return
	}
	var instructions []*tdscan.Record
	for n := range p.Result.All() {
		if n.Kind == patterns.Instruction {
			instructions = append(instructions, n.Record)
		}
	}
	for i, flag := range effectFlags {
		isNeeded := func(source *patterns.Node) bool {
			return flag.in(source.Effects()) && (i == 0 || !effectFlags[i-1].in(source.Effects()))
		}
		mayHave := func(inst *tdscan.Record) bool {
			isSet, state := inst.Bool(flag.name)
			own := c.first[inst]
			return isSet || state != tdscan.Present && (state != tdscan.Unset || own == nil || flag.in(own.Sources[0].Effects()))
		}
		own := slices.IndexFunc(instructions, (*tdscan.Record).InUser)
		if own >= 0 && slices.ContainsFunc(p.Sources, isNeeded) && !slices.ContainsFunc(instructions, mayHave) {
			c.report(instructions[own], p, flag.name, "0", flag.does, flag.unset+", but "+flag.name+" isn't set")
		}
	}
}

func (c flagCheck) ownPattern(p *patterns.Pattern, effects patterns.Effects) {
	for _, flag := range effectFlags {
		switch isSet, state := p.Record.Bool(flag.name); {
		case state != tdscan.Present:
		case !isSet && flag.in(effects):
			c.report(p.Record, p, flag.name, "0", flag.does, "Pattern doesn't match "+flag.name+" = 0")
		case isSet && flag.name == "mayStore" && !effects.Stores:
			c.report(p.Record, p, flag.name, "1", "stores nothing", "Pattern doesn't match mayStore = 1")
		}
	}
}

func (c flagCheck) report(inst *tdscan.Record, p *patterns.Pattern, flag, value, does, tblgen string) {
	if c.reported[inst] {
		return
	}
	c.reported[inst] = true
	c.found.Add(inst, flag+" = "+value, diag.Finding{
		Message:     fmt.Sprintf("%s has %s = %s, but a pattern that selects it %s", isa.Label(inst), flag, value, does),
		At:          diag.Label{Span: inst.Where(flag)},
		Related:     []diag.Label{{Span: p.Record.Where(p.Field()), Text: "the pattern"}},
		Consequence: records.Refused(tblgen),
		Help:        "set " + flag + " as the pattern says",
	})
}
