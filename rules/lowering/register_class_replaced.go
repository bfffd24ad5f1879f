package lowering

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/model/td"
	"backendlint/rules"
)

var registerClassReplaced = &rules.Rule{
	ID:    "register-class-replaced",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A type is given two register classes, and only the last counts",
		Finds: "A call of `addRegisterClass` that is always followed, in the same function, by one for the same type and another class. " +
			"It is a note unless the last class lacks a register of the first.",
		Stage: rules.Silent,
		Consequence: "A value that lives across blocks gets a register of the last class alone. If that is a small or a special one, " +
			"llc copies and spills needlessly, or cannot allocate it.",
		Cure: "Keep the call with the most general class. Patterns choose the others for their own operands.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  addRegisterClass(MVT::i32, &MyISA::LowRegClass);\n  computeRegisterProperties(",
			Good: "  computeRegisterProperties(",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, l := range lowering.Of(p.Backend) {
			calls := l.Actions().Calls("addRegisterClass")
			for i, first := range calls {
				j := slices.IndexFunc(calls[i+1:], func(later *flow.Step) bool { return replacesClass(first, later) })
				if j < 0 {
					continue
				}
				last, t := calls[i+1+j], first.Arg(0).One().Text
				level := diag.Note
				if lacksRegisters(p.Backend, last.Arg(1).One(), first.Arg(1).One()) {
					level = diag.Warning
				}
				report(p, diag.Finding{
					Level:       level,
					Subject:     t,
					Message:     fmt.Sprintf("%s is given %s, which replaces %s", t, last.Arg(1).One().Text, first.Arg(1).One().Text),
					At:          diag.Label{Span: last.Node.Child(2).Span},
					Related:     []diag.Label{{Span: first.Node.Child(2).Span, Text: "this has no effect"}},
					Consequence: fmt.Sprintf("every %s that lives across blocks would be kept in %s", t, last.Arg(1).One().Text),
					Help:        "keep one call, with the most general class",
				})
			}
		}
		return nil
	},
}

// lacksRegisters reports whether one register class is known to lack a register of another.
func lacksRegisters(b *model.Backend, class, other *flow.Value) bool {
	roots, _ := td.Roots(b)
	return slices.ContainsFunc(roots, func(root *td.Root) bool {
		membersOf := func(v *flow.Value) []string {
			record := root.Record(strings.TrimSuffix(v.Text, "RegClass"))
			if !record.IsA("RegisterClass") {
				return nil
			}
			members, _ := root.Members(record)
			return members
		}
		all, some := membersOf(class), membersOf(other)
		return len(all) > 0 && slices.ContainsFunc(some, func(register string) bool { return !slices.Contains(all, register) })
	})
}

func replacesClass(first, later *flow.Step) bool {
	t, class, other := first.Arg(0).One(), first.Arg(1).One(), later.Arg(1).One()
	return first.Frame == later.Frame && t.Kind == flow.Symbol && t.Same(later.Arg(0).One()) && later.When.IsSureAfter(first.When) &&
		class.Kind == flow.Symbol && other.Kind == flow.Symbol && !class.Same(other) &&
		!later.Frame.Function.File.IsConditional(later.Node.Span)
}
