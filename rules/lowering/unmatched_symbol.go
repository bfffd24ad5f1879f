package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
)

var unmatchedSymbol = &rules.Rule{
	ID:    "unmatched-symbol",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A target node is given a kind of symbol that none of its patterns has",
		Finds: "A global, an external symbol, a jump table, a constant pool or a block address that lowering wraps in a node of the " +
			"backend's, or calls, when patterns match that node with other kinds of symbol only, and the selector's C++ never names it.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts. If it is a callee and a pattern takes any register there, llc silently emits an indirect call to the symbol.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Add a pattern that has the node over that leaf, such as `tjumptable` or `texternalsym`.",
		Example:     rules.Example{File: "MyISAInstrInfo.td", Bad: "tconstpool] in", Good: "tconstpool, tjumptable] in"},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, l := range survey.Legalizers {
				if l.Patterns.Doubt != nil {
					p.Skip(l.Patterns.Doubt)
					return
				}
				for _, created := range symbolsOf(l) {
					checkSymbol(p, l, created)
				}
			}
		})
	},
}

// symbolLeaves gives the leaf that matches each kind of target symbol.
var symbolLeaves = map[string]string{
	"TargetGlobalAddress": "tglobaladdr", "TargetExternalSymbol": "texternalsym", "TargetJumpTable": "tjumptable",
	"TargetConstantPool": "tconstpool", "TargetBlockAddress": "tblockaddress",
}

// symbolsOf returns the target nodes that calls, and the Custom addresses, are sure to make over a symbol.
func symbolsOf(l *legalize.Legalizer) []lowering.Creation {
	var creations []lowering.Creation
	for _, op := range []string{"GlobalAddress", "JumpTable", "ConstantPool", "BlockAddress"} {
		if node := (lowering.Node{Op: op, Type: l.Pointer()}); has(l, node.Key(), lowering.Custom) {
			creations = append(creations, l.Lower(l.Operation, node).Creates...)
		}
	}
	creations = slices.Concat(creations, l.Convention("LowerCall").Creates, l.CallOfGlobal().Creates)
	return slices.DeleteFunc(creations, func(c lowering.Creation) bool { return !c.IsSure || symbolLeaves[c.Operand] == "" })
}

func checkSymbol(p *rules.Pass, l *legalize.Legalizer, created lowering.Creation) {
	var like, indirect *patterns.Pattern
	for _, match := range l.Patterns.Holding(created.Op) {
		for node := range match.Source.All() {
			switch {
			case node.Opcode != created.Op:
			case legalize.TakesSymbol(node, created.Operand):
				return
			case slices.ContainsFunc(node.Children, func(n *patterns.Node) bool {
				return n.Kind == patterns.SDNode && symbolLeaves[n.Opcode[len("ISD::"):]] != ""
			}):
				like = match.Pattern
			case len(node.Children) == 1 && node.Children[0].IsLeaf():
				indirect = match.Pattern
			}
		}
	}
	if like == nil || l.MayRewrite(created.Node) {
		return
	}
	leaf := symbolLeaves[created.Operand]
	finding := diag.Finding{
		Subject:     created.Operand,
		Message:     fmt.Sprintf("%s is given a %s, and no pattern has it over %s", created.Op, created.Operand, leaf),
		At:          diag.Label{Span: created.At},
		Related:     []diag.Label{{Span: like.Record.Where(like.Field()), Text: "this matches another kind of symbol"}},
		Consequence: "llc would abort: Cannot select",
		Help:        "add a pattern like that one, for " + leaf,
	}
	if indirect != nil {
		finding.Consequence = "llc would silently use the pattern for a register, with the symbol in its place"
		finding.Related = append(finding.Related, diag.Label{Span: indirect.Record.Where(indirect.Field()), Text: "this takes it instead"})
	}
	report(p, finding)
}
