package isa

import (
	"slices"

	"backendlint/tdscan"
)

// Effects is what the nodes of a pattern do to memory.
type Effects struct {
	Loads, Stores, HasSideEffects bool
	// Partial says that it may do more: it has an intrinsic, or alternatives that differ.
	Partial bool
}

func (e Effects) or(other Effects) Effects {
	return Effects{e.Loads || other.Loads, e.Stores || other.Stores, e.HasSideEffects || other.HasSideEffects, e.Partial || other.Partial}
}

// EffectsReader returns a function that gives the effects of a pattern. It is not safe for concurrent use.
func (m *ISA) EffectsReader() func(*Selection) Effects {
	reader := effectsReader{}
	return func(s *Selection) Effects { return reader.ofTree(s.Source[0]) }
}

type effectsReader map[*tdscan.Record]Effects

func (r effectsReader) ofTree(tree tdscan.Value) Effects {
	var effects Effects
	walk(tree, "", func(n node) {
		if n.record != nil {
			effects = effects.or(r.ofOperator(n.record))
		}
	})
	return effects
}

func (r effectsReader) ofOperator(operator *tdscan.Record) Effects {
	effects, ok := r[operator]
	if ok {
		return effects
	}
	r[operator] = Effects{Partial: true} // for a fragment that holds itself
	switch {
	case operator.IsA("SDNode"), operator.IsA("ComplexPattern"):
		effects = Effects{
			Loads: HasProperty(operator, "SDNPMayLoad"), Stores: HasProperty(operator, "SDNPMayStore"),
			HasSideEffects: HasProperty(operator, "SDNPSideEffect"), Partial: operator.Field("Properties").State() != tdscan.Present,
		}
	case isFragment(operator):
		effects.Partial = true
		for i, alternative := range alternatives(operator) {
			if own := r.ofTree(alternative); i == 0 {
				effects = own
			} else if own != effects {
				effects = Effects{effects.Loads && own.Loads, effects.Stores && own.Stores, effects.HasSideEffects || own.HasSideEffects, true}
			}
		}
	default:
		effects.Partial = operator.IsA("Intrinsic") || operator.Unknown() != ""
	}
	r[operator] = effects
	return effects
}

func alternatives(fragment *tdscan.Record) []tdscan.Value {
	if list, state := fragment.List("Fragments"); state != tdscan.Absent {
		return list
	}
	if only := fragment.Field("Fragment"); only.State() == tdscan.Present {
		return []tdscan.Value{only}
	}
	return nil
}

// HasProperty reports whether a node is known to have a property, such as "SDNPHasChain".
func HasProperty(node *tdscan.Record, property string) bool {
	properties, _ := node.Defs("Properties")
	return slices.ContainsFunc(properties, func(p *tdscan.Record) bool { return p.Name() == property })
}

// IsAlone reports whether the pattern's result is its Instruction and no other. A disabled one has none.
func (s *Selection) IsAlone() bool {
	if s.Instruction == nil || s.isDisabled() {
		return false
	}
	if !s.IsPat {
		return true
	}
	instructions := 0
	walk(s.Result, "", func(n node) {
		if n.record.IsA("Instruction") || isFragment(n.record) && n.isDag {
			instructions++
		}
	})
	return instructions == 1
}
