package patterns

import "backendlint/tdscan"

// Effects is what a source tree does besides computing its results.
type Effects struct {
	Loads, Stores, HasSideEffects bool
}

// Or joins two.
func (e Effects) Or(other Effects) Effects {
	return Effects{e.Loads || other.Loads, e.Stores || other.Stores, e.HasSideEffects || other.HasSideEffects}
}

// Effects returns those of the whole tree, from which llvm-tblgen infers an instruction's flags.
func (n *Node) Effects() Effects {
	effects := n.effects
	for _, child := range n.Children {
		effects = effects.Or(child.Effects())
	}
	return effects
}

func effectsOfProperties(record *tdscan.Record) Effects {
	return Effects{HasProperty(record, "SDNPMayLoad"), HasProperty(record, "SDNPMayStore"), HasProperty(record, "SDNPSideEffect")}
}

func effectsOfIntrinsic(record *tdscan.Record) Effects {
	memory, isAnyMemory := Effects{Loads: true, Stores: true}, true
	properties, _ := record.Defs("IntrProperties")
	for _, property := range properties {
		switch name := property.Name(); {
		case name == "IntrNoMem":
			memory.Loads, memory.Stores = false, false
		case name == "IntrReadMem":
			memory.Stores = false
		case name == "IntrWriteMem":
			memory.Loads = false
		case name == "IntrArgMemOnly", name == "IntrInaccessibleMemOnly", name == "IntrInaccessibleMemOrArgMemOnly":
		case property.IsA("IntrRead"), property.IsA("IntrWrite"):
			if locations, _ := property.List("MemLoc"); len(locations) == 0 {
				memory.Loads, memory.Stores = memory.Loads && !property.IsA("IntrRead"), memory.Stores && !property.IsA("IntrWrite")
			}
		default:
			memory.HasSideEffects = memory.HasSideEffects || name == "IntrHasSideEffects"
			continue
		}
		isAnyMemory = false
	}
	memory.HasSideEffects = memory.HasSideEffects || isAnyMemory
	return memory.Or(effectsOfProperties(record))
}
