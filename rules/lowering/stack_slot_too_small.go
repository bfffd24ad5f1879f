package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/rules"
	"backendlint/tdscan"
)

var stackSlotTooSmall = &rules.Rule{
	ID:    "stack-slot-too-small",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A calling convention gives an argument fewer bytes than it has",
		Finds: "A type with a register class that the convention of `LowerFormalArguments` is sure to give, or gives by name, to a " +
			"`CCAssignToStack` whose size is less than the type's. A size of 1 is left alone: the machine may address words.",
		Stage:       rules.Silent,
		Consequence: "Arguments on the stack overlap, so each spoils the one before it.",
		Cure:        "Give the size in bytes, or 0 for the type's own.",
		Example:     rules.Example{File: "MyISACallingConv.td", Bad: "CCAssignToStack<2, 2>", Good: "CCAssignToStack<4, 4>"},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, l := range survey.Legalizers {
				types := []lowering.Type{"i32", "i64", "f32", "f64"}
				if len(l.ArgumentConventions()) > 1 { // a wider type may have registers under only one of them
					types = types[:1]
				}
				for _, convention := range l.ArgumentConventions() {
					checkSlots(p, l, convention, types)
				}
			}
		})
	},
}

// slotByName returns the smallest CCAssignToStack that stands right inside a CCIfType for t, under whatever conditions.
func slotByName(convention *tdscan.Record, t lowering.Type) (smallest *tdscan.Record) {
	least := int64(t.Bits() / 8)
	isa.EachAction(convention, func(action *tdscan.Record) bool {
		types, _ := action.Defs("VTs")
		slot, _ := action.Def("SubAction")
		if size, _ := slot.Int("Size"); slot.IsA("CCAssignToStack") && size > 1 && size < least && slices.Contains(isa.Labels(types), string(t)) {
			smallest, least = slot, size
		}
		return !action.IsA("CCIfByVal") && !action.IsA("CCIfSplit")
	})
	return smallest
}

func checkSlots(p *rules.Pass, l *legalize.Legalizer, convention *tdscan.Record, types []lowering.Type) {
	for _, t := range types {
		a := lowering.Assign(convention, t)
		if a.Slot == nil || l.Overrides("getRegisterTypeForCallingConv") {
			a.Type, a.Slot = t, slotByName(convention, t)
		}
		if l.HasRegisters(t) != flow.Yes || a.Slot == nil {
			continue
		}
		if size, _ := a.Slot.Int("Size"); size > 1 && int(size) < a.Type.Bits()/8 {
			report(p, diag.Finding{
				Subject:     convention.Name() + " " + string(t),
				Message:     fmt.Sprintf("%s gives an %s on the stack %d bytes, and it has %d", convention.Name(), a.Type, size, a.Type.Bits()/8),
				At:          diag.Label{Span: convention.Span()},
				Consequence: "arguments on the stack would silently overlap",
				Help:        fmt.Sprintf("add `CCIfType<[%s], CCAssignToStack<%d, …>>` before that action", a.Type, a.Type.Bits()/8),
			})
		}
	}
}
