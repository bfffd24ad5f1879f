package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
)

var patternLacksPredicate = &rules.Rule{
	ID:    "pattern-lacks-predicate",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A pattern selects an instruction on a CPU that lacks it",
		Finds: "A `Pat` whose result has an instruction with a predicate, on a CPU where that predicate is false, the pattern's own " +
			"hold, and its source is made of LLVM's operations that are all `Legal` there. A pattern with C++ tests, or that another " +
			"one for the same source may precede, is left alone.",
		Stage: rules.Silent,
		Consequence: "llc emits an instruction that the CPU does not have. " +
			"Where the printer verifies predicates, an llc with assertions aborts.",
		Cure: "Give the pattern the instruction's predicates, with `Requires<>` or `let Predicates`.",
		Example: rules.Example{
			File: "MyISAInstrInfo.td",
			Bad:  "def : Pat<(ineg i32:$a), (MUL $a, (ADDI R0, -1))>;\ndef SEQ :",
			Good: "def SEQ :",
		},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, targets := range survey.Targets {
				for _, pattern := range targets[0].Patterns.All {
					if pattern.IsPat && pattern.IsSound && pattern.Dropped == 0 && pattern.Sources[0].Find(isOutOfReach) == nil {
						checkPredicates(p, pattern, targets)
					}
				}
			}
		})
	},
}

// isOutOfReach reports whether we cannot tell that a program leads to a node of a source.
func isOutOfReach(n *patterns.Node) bool {
	if types := n.Type().Types(); len(types) > 0 && types[0].Element != nil {
		return true
	}
	switch n.Kind {
	case patterns.SDNode:
		return !slices.Contains(ordinaryOpcodes, n.Opcode) || slices.ContainsFunc(n.Checks(), func(check *patterns.Operator) bool {
			code, _ := check.Record.Text("PredicateCode")
			return code != "" && n.Opcode != "ISD::Constant"
		})
	case patterns.ComplexPattern, patterns.Intrinsic:
		return true
	}
	return false
}

// ordinaryOpcodes are those whose action is looked up by the type of their result.
var ordinaryOpcodes = []string{
	"ISD::Constant", "ISD::ADD", "ISD::SUB", "ISD::MUL", "ISD::AND", "ISD::OR", "ISD::XOR", "ISD::SHL", "ISD::SRL", "ISD::SRA", "ISD::SDIV",
	"ISD::UDIV", "ISD::SREM", "ISD::UREM", "ISD::MULHS", "ISD::MULHU", "ISD::ROTL", "ISD::ROTR", "ISD::BSWAP", "ISD::CTPOP", "ISD::CTLZ",
	"ISD::CTTZ", "ISD::SMIN", "ISD::SMAX", "ISD::UMIN", "ISD::UMAX", "ISD::ABS", "ISD::FADD", "ISD::FSUB", "ISD::FMUL", "ISD::FDIV",
	"ISD::FNEG",
	"ISD::FABS", "ISD::FSQRT",
}

func checkPredicates(p *rules.Pass, pattern *patterns.Pattern, targets []*lowering.Target) {
	own, source := pattern.Predicates(), pattern.Sources[0]
	for inst := range pattern.Result.All() {
		if inst.Kind != patterns.Instruction {
			continue
		}
		needed, _ := inst.Record.Defs("Predicates")
		for _, predicate := range needed {
			if slices.Contains(own, predicate) {
				continue
			}
			i := slices.IndexFunc(targets, func(t *lowering.Target) bool {
				return isLegalOn(t, source) && t.Holds(predicate) == flow.No && t.Holds(own...) == flow.Yes && !hasRival(t, pattern)
			})
			if i < 0 {
				continue
			}
			report(p, diag.Finding{
				Subject: inst.Record.Name() + " " + isa.Label(predicate),
				Message: fmt.Sprintf("the pattern %s selects %s, which needs %s, and lacks that predicate itself", source, inst.Record.Name(),
					isa.Label(predicate)),
				At:          diag.Label{Span: pattern.Record.Where("ResultInstrs")},
				Related:     []diag.Label{{Span: inst.Record.Where("Predicates"), Text: "the instruction's predicates"}},
				Consequence: "llc" + cpuFlag(targets[i].CPU) + " would silently emit an instruction that the CPU lacks",
				Help:        "add `Requires<[" + isa.Label(predicate) + "]>` to the pattern",
			})
			return
		}
	}
}

func isLegalOn(t *lowering.Target, source *patterns.Node) bool {
	return source.Find(func(n *patterns.Node) bool {
		types := n.Type().Types()
		if len(types) != 1 || t.HasRegisters(lowering.Type(types[0].Name)) != flow.Yes {
			return true
		}
		if n.Kind != patterns.SDNode {
			return false
		}
		node := lowering.Node{Op: n.Opcode[len("ISD::"):], Type: lowering.Type(types[0].Name), Operand: lowering.AnyOperand}
		settings := t.Settings(node.Key())
		return len(settings) > 1 || settings[0].Action != lowering.Legal || t.Selector.HasCase(node.Op)
	}) == nil
}

// hasRival reports whether another pattern of the same shape applies on a CPU, or one that is given precedence.
func hasRival(t *lowering.Target, pattern *patterns.Pattern) bool {
	source := pattern.Sources[0]
	precedence := func(record *tdscan.Record) int64 { added, _ := record.Int("AddedComplexity"); return added }
	return slices.ContainsFunc(t.Patterns.Rooted(source.Opcode), func(other patterns.Match) bool {
		return other.Pattern != pattern && other.Source.Type() == source.Type() && t.Holds(other.Predicates()...) != flow.No &&
			(hasSameShape(other.Source, source) || precedence(other.Record) > precedence(pattern.Record))
	})
}

func hasSameShape(a, b *patterns.Node) bool {
	return a.IsLeaf() && b.IsLeaf() && (a.Kind == patterns.Literal) == (b.Kind == patterns.Literal) && a.Value == b.Value ||
		a.Operator == b.Operator && !a.IsLeaf() && slices.EqualFunc(a.Children, b.Children, hasSameShape)
}
