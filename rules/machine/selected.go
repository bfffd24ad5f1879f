package machine

import (
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// origin is why an instruction can turn up in a function.
type origin struct {
	*td.Instruction
	ISA *isa.ISA
	// At is the pattern that selects it, or the call that builds it.
	At         source.Span
	IsSelected bool
	// Pattern is the first that selects it, or nil.
	Pattern *patterns.Pattern
}

// originsOf returns the backend's instructions that a pattern or live C++ makes, in order of definition.
var originsOf = model.PerBackend(func(b *model.Backend) ([]origin, error) {
	all, err := machine.InstructionsOf(b)
	if all == nil {
		return nil, err
	}
	var origins []origin
	for _, m := range all.ISAs {
		selectedBy := map[*tdscan.Record]*patterns.Pattern{}
		for _, pattern := range patterns.Of(b, m.Root).All {
			if !pattern.IsSound || pattern.Dropped != 0 || !m.Feeds("gen-dag-isel", "gen-global-isel") {
				continue
			}
			for n := range pattern.Result.All() {
				if n.Kind == patterns.Instruction && selectedBy[n.Record] == nil {
					selectedBy[n.Record] = pattern
				}
			}
		}
		for _, inst := range m.Instructions() {
			o := origin{Instruction: inst, ISA: m, Pattern: selectedBy[inst.Record]}
			if o.Pattern != nil {
				o.At, o.IsSelected = o.Pattern.Record.Span(), true
			}
			for _, build := range all.BuildsOf(inst.Record) {
				if build.IsSure && build.Opcode.Origin() == build.Opcode && flow.GraphOf(b).IsLive(build.Root().Decl) && !o.IsSelected {
					o.At, o.IsSelected = placeOf(build), build.Form == machine.MachineNode
				}
			}
			if o.At.Valid() {
				origins = append(origins, o)
			}
		}
	}
	return origins, nil
})
