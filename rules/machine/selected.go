package machine

import (
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/tdscan"
)

// origin is why an instruction can turn up in a function.
type origin struct {
	*machine.Desc
	// At is the pattern that selects it, or the call that builds it.
	At         source.Span
	IsSelected bool
}

// originsOf returns the backend's instructions that a pattern or live C++ makes, in order of definition.
var originsOf = model.PerBackend(func(b *model.Backend) ([]origin, error) {
	all, err := machine.InstructionsOf(b)
	if all == nil {
		return nil, err
	}
	var origins []origin
	for _, m := range all.ISAs {
		selectedAt := map[*tdscan.Record]source.Span{}
		for _, pattern := range patterns.Of(b, m.Root).All {
			if !pattern.IsSound || pattern.Dropped != 0 || !m.Feeds("gen-dag-isel", "gen-global-isel") {
				continue
			}
			for n := range pattern.Result.All() {
				if _, ok := selectedAt[n.Record]; n.Kind == patterns.Instruction && !ok {
					selectedAt[n.Record] = pattern.Record.Span()
				}
			}
		}
		for _, inst := range m.Instructions() {
			o := origin{}
			o.At, o.IsSelected = selectedAt[inst.Record]
			for _, build := range all.BuildsOf(inst.Record) {
				if build.IsSure && build.Opcode.Origin() == build.Opcode && flow.GraphOf(b).IsLive(build.Root().Decl) && !o.IsSelected {
					o.At, o.IsSelected = placeOf(build), build.Form == machine.MachineNode
				}
			}
			if o.At.Valid() {
				if o.Desc = all.DescOf(inst.Record); o.Desc != nil {
					origins = append(origins, o)
				}
			}
		}
	}
	return origins, nil
})
