package lowering

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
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
			for _, targets := range survey.Targets {
				set := targets[0].Patterns
				if set.Doubt != nil {
					p.Skip(set.Doubt)
					return
				}
				withCalls := tellsCalleesApart(targets[0])
				for _, t := range targets {
					for _, created := range symbolsOf(t, withCalls) {
						checkSymbol(p, t, created)
					}
				}
			}
		})
	},
}

// tellsCalleesApart reports whether some node is matched over a symbol, and not over both kinds of callee.
// If none is, LowerCall need not be followed.
func tellsCalleesApart(t *lowering.Target) bool {
	return slices.ContainsFunc(t.Patterns.Root.Own("SDNode"), func(record *tdscan.Record) bool {
		opcode, _ := record.Text("Opcode")
		return slices.ContainsFunc([]string{"TargetGlobalAddress", "TargetExternalSymbol"}, func(symbol string) bool {
			like, _ := unmatched(t, opcode, symbol)
			return like != nil
		})
	})
}

// symbolLeaves gives the leaf that matches each kind of target symbol.
var symbolLeaves = map[string]string{
	"TargetGlobalAddress": "tglobaladdr", "TargetExternalSymbol": "texternalsym", "TargetJumpTable": "tjumptable",
	"TargetConstantPool": "tconstpool", "TargetBlockAddress": "tblockaddress",
}

// symbolsOf returns the target nodes that calls, and the Custom addresses, are sure to make over a symbol.
func symbolsOf(l *lowering.Target, withCalls bool) []lowering.Creation {
	var creations []lowering.Creation
	for _, op := range []string{"GlobalAddress", "JumpTable", "ConstantPool", "BlockAddress"} {
		if node := (lowering.Node{Op: op, Type: l.Pointer()}); has(l, node.Key(), lowering.Custom) {
			creations = append(creations, l.Lower(l.Operation, node).Creates...)
		}
	}
	if withCalls {
		creations = slices.Concat(creations, l.DirectCall("ExternalSymbolSDNode"), l.DirectCall("GlobalAddressSDNode"))
	}
	return slices.DeleteFunc(creations, func(c lowering.Creation) bool { return !c.IsSure || symbolLeaves[c.Operand] == "" })
}

// unmatched returns a pattern that has a node over another kind of symbol, if none has it over this kind; and one that takes a register.
func unmatched(t *lowering.Target, opcode, symbol string) (like, indirect *patterns.Pattern) {
	for _, match := range t.Patterns.Holding(opcode) {
		for node := range match.Source.All() {
			switch {
			case node.Opcode != opcode:
			case len(node.Children) == 1 && node.Children[0].Kind == patterns.ComplexPattern &&
				t.Takes(node.Children[0].Record, lowering.Node{Op: symbol, Operand: lowering.AnyOperand}) == flow.No:
			case legalize.TakesSymbol(node, symbol):
				return nil, nil
			case slices.ContainsFunc(node.Children, isSymbol):
				like = match.Pattern
			case len(node.Children) == 1 && node.Children[0].IsLeaf():
				indirect = match.Pattern
			}
		}
	}
	return like, indirect
}

func isSymbol(n *patterns.Node) bool {
	return symbolLeaves[strings.TrimPrefix(n.Opcode, "ISD::")] != ""
}

func checkSymbol(p *rules.Pass, l *lowering.Target, created lowering.Creation) {
	like, indirect := unmatched(l, created.Op, created.Operand)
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
