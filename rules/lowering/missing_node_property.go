package lowering

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
)

var missingNodeProperty = &rules.Rule{
	ID:    "missing-node-property",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The SDNode of a return or a call lacks SDNPHasChain or SDNPVariadic",
		Finds: "A node that `LowerReturn` or `LowerCall` creates with a chain, or with a register for each value, and whose `SDNode` " +
			"does not say so. An instruction that lists the convention's registers in `Uses` needs no `SDNPVariadic`.",
		Stage: rules.CodeGen,
		Consequence: "Without `SDNPHasChain`, llc crashes. Without `SDNPVariadic`, the instruction loses its registers, and the code " +
			"that computes return values or arguments is deleted with no message; an LLVM that checks nodes against " +
			"`-gen-sd-node-info` aborts instead.",
		Says: []string{"invalid node: …"},
		Cure: "Add the property to the `SDNode`.",
		Example: rules.Example{
			File: "MyISAInstrInfo.td",
			Bad:  "[SDNPHasChain, SDNPOptInGlue]>;\n\n// The upper",
			Good: "[SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;\n\n// The upper",
		},
	},
	Run: func(p *rules.Pass) error {
		selector, err := lowering.SelectorOf(p.Backend)
		if selector == nil {
			return err
		}
		sets, err := patternSets(p.Backend)
		for _, l := range lowering.Of(p.Backend) {
			for _, hook := range []string{"LowerReturn", "LowerCall"} {
				trace := l.WalkConvention(hook, "", nil)
				if trace == nil {
					continue
				}
				for _, created := range lowering.CreationsIn(trace) {
					matches := sets.rooted(created.Op)
					if len(matches) > 0 && matches[0].Source.Kind == patterns.SDNode && !selector.LooksAt(created.Op) &&
						(isSet(matches[0].Instruction(), "isReturn") || isSet(matches[0].Instruction(), "isCall")) {
						checkProperties(p, hook, trace, created, matches[0], sets)
					}
				}
			}
		}
		return err
	},
}

func checkProperties(p *rules.Pass, hook string, trace *flow.Trace, created lowering.Creation, match patterns.Match, sets allPatterns) {
	node := match.Source.Record
	finding := diag.Finding{Subject: created.Op, At: diag.Label{Span: node.Span()}, Related: []diag.Label{{Span: created.At}}}
	property := "SDNPHasChain"
	switch {
	case node.Field("Properties").State() != tdscan.Present:
		return
	case !patterns.HasProperty(node, property) && givesChain(created.Call.Arg(2)):
		finding.Related[0].Text, finding.Consequence = "created with a chain", "llc would crash"
		if hook != "LowerReturn" {
			finding.Level = diag.Warning
		}
	case !patterns.HasProperty(node, "SDNPVariadic") && isOrdinary(created) && listsRegisters(trace, created.Call) &&
		!usesAssignedRegisters(match.Instruction(), sets):
		property, finding.Related[0].Text = "SDNPVariadic", "created with a register for each value"
		finding.Consequence = "the values would look unused, and the code that computes them would be deleted"
	default:
		return
	}
	finding.Message, finding.Help = fmt.Sprintf("the SDNode for %s lacks %s", created.Op, property), "add "+property+" to its properties"
	report(p, finding)
}

func givesChain(types flow.Values) bool {
	return slices.ContainsFunc(types.Flat(), func(t *flow.Value) bool {
		return t.Is("MVT", "Other") || t.IsResultOf("getVTList") && slices.ContainsFunc(t.From.Args, givesChain)
	})
}

// isOrdinary tells the usual return or call from one that some test asks for, such as the return from an interrupt.
func isOrdinary(created lowering.Creation) bool {
	for _, when := range []*flow.Condition{created.When, created.Call.When} {
		for condition := range when.All() {
			if truth, isTest := condition.Truth(); !condition.Assumed && condition.Subject != nil && (isTest && truth || !isTest && condition.In) {
				return false
			}
		}
	}
	return true
}

// listsRegisters reports whether the operands of a call come from a list that gains registers in a loop, one for each value.
func listsRegisters(trace *flow.Trace, call *flow.Step) bool {
	inLoop := func(step *flow.Step) bool {
		return slices.ContainsFunc(slices.Collect(step.When.All()), (*flow.Condition).IsLoop)
	}
	lists := map[*cppscan.Node]bool{}
	for name := range call.Node.Child(4).OfKind(cppscan.Name) {
		lists[name.Local] = name.Local != nil
	}
	return slices.ContainsFunc(trace.Steps, func(step *flow.Step) bool {
		if step.Node.Ident() != "push_back" || !step.Arg(0).One().IsResultOf("getRegister") || !inLoop(step) {
			return false
		}
		list := step.Node.Child(0).Child(0).Local
		return lists[list] || list != nil && list.Is(cppscan.Parameter) && len(lists) > 0
	})
}

// usesAssignedRegisters reports whether an instruction keeps the registers of a calling convention alive by itself, through Uses.
func usesAssignedRegisters(inst *tdscan.Record, sets allPatterns) bool {
	uses, _ := inst.Defs("Uses")
	return slices.ContainsFunc(sets, func(set *patterns.Set) bool {
		return slices.ContainsFunc(set.Root.Derived("CallingConv"), func(convention *tdscan.Record) bool {
			return anyAction(convention, func(action *tdscan.Record) bool {
				registers, _ := action.Defs("RegList")
				return slices.ContainsFunc(registers, func(register *tdscan.Record) bool { return slices.Contains(uses, register) })
			})
		})
	})
}
