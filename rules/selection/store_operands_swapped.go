package selection

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var storeOperandsSwapped = &rules.Rule{
	ID:    "store-operands-swapped",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A store's pattern has its address where the value goes",
		Finds: "A `store` or an `atomic_store` whose value is a `ComplexPattern` that loads use as an address, while its pointer is a " +
			"plain register. The order is read from this LLVM's type profile: that of `atomic_store` has changed.",
		Stage:       rules.Silent,
		Consequence: "The pointer is stored at the value.",
		Cure:        "Swap the two operands in the source.",
		Example:     rules.Example{File: instructionsFile, Bad: "[(op addr:$addr, i32:$rd)]", Good: "[(op i32:$rd, addr:$addr)]"},
	},
	Run: onPatterns(selector, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		found.Concerns = records.Always
		for _, store := range slices.Concat(set.Rooted("ISD::STORE"), set.Rooted("ISD::ATOMIC_STORE")) {
			pointer := store.Source.PointerOperand()
			if !store.IsSound || len(store.Source.Children) != 2 || pointer < 0 {
				continue
			}
			address, value := store.Source.Children[pointer], store.Source.Children[1-pointer]
			if value.Kind != patterns.ComplexPattern || !address.IsLeaf() || address.Kind == patterns.ComplexPattern ||
				!slices.ContainsFunc(set.Rooted("ISD::LOAD"), func(load patterns.Match) bool {
					return len(load.Source.Children) == 1 && load.Source.Children[0].Operator == value.Operator
				}) {
				continue
			}
			name := store.Source.Record.Name()
			if checks := store.Source.Checks(); len(checks) > 0 {
				name = isa.Label(checks[len(checks)-1].Record)
			}
			found.Add(store.Record, "$"+value.Name, diag.Finding{
				Message: fmt.Sprintf("%s gives %s the address %s as its value, and %s as its pointer", patternName(store.Record), name, value,
					address),
				At:          diag.Label{Span: m.Locate(store.Record, store.Field(), "$"+value.Name)},
				Consequence: "llc would silently store the pointer at the value",
				Help:        "swap the two operands in the source",
			})
		}
	}),
}
