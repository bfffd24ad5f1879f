package lowering

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
)

var patternForExpandedOperation = &rules.Rule{
	ID:    "pattern-for-expanded-operation",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "An instruction's pattern is for an operation that LLVM expands by default",
		Finds: "The pattern of an instruction for an operation such as `smin`, `abs` or `addc`, which is `Expand` until a backend " +
			"makes it `Legal`, when the constructor never names that operation and no C++ creates it. A note, if the constructor " +
			"makes an arithmetic operation `Expand` on every CPU, though an instruction has a pattern for it.",
		Stage:       rules.Silent,
		Consequence: "The operation is expanded before selection, so the instruction is never used for it.",
		Cure:        "Call `setOperationAction` with `Legal`.",
		Example: rules.Example{
			File: "MyISAInstrInfo.td",
			Bad:  "def MIN : AluRR<0x0a, \"min\", smin>;\ndef SUB :",
			Good: "def SUB :",
		},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, targets := range survey.Targets {
				checkExplicitlyExpanded(p, targets)
			}
			for _, l := range survey.Legalizers {
				if l.Lowering.Actions().Incomplete != nil {
					p.Skip(l.Lowering.Actions().Incomplete)
					return
				}
				finding := diag.Finding{Consequence: "llc would expand it, and never select the instruction"}
				var lines []string
				for _, op := range lowering.ExpandedByDefault {
					if match, key := expandedPattern(l, op); match != nil && !lowering.IsNamed(p.Backend, op) {
						finding.Members, lines = append(finding.Members, op), append(lines, key.Call(lowering.Legal))
						if !finding.At.Span.Valid() {
							finding.At.Span = match.Record.Span()
						}
					}
				}
				if len(lines) > 0 {
					finding.Subject, finding.Help = strings.Join(finding.Members, ", "), "add to the constructor:\n"+strings.Join(lines, "\n")
					finding.Message = "there are instructions for " + rules.List(finding.Members) + ", which LLVM expands unless told otherwise"
					report(p, finding)
					return
				}
			}
		})
	},
}

// expandable are the operations that Expand is sure to take out of the DAG.
var expandable = []string{"MUL", "SDIV", "UDIV", "SREM", "UREM", "MULHS", "MULHU", "ROTL", "ROTR", "BSWAP", "CTPOP", "CTLZ", "CTTZ"}

func checkExplicitlyExpanded(p *rules.Pass, targets []*lowering.Target) {
	actions := targets[0].Lowering.Actions()
	for _, op := range expandable {
		for _, match := range targets[0].Patterns.Rooted("ISD::" + op) {
			types := match.Source.Type().Types()
			if match.IsPat || len(types) != 1 || actions.Incomplete != nil {
				continue
			}
			key := lowering.Key{Op: op, Type: lowering.Type(types[0].Name)}
			if setting := alwaysExpands(actions, key); setting != nil && match.Source.Kind == patterns.SDNode &&
				slices.ContainsFunc(targets, func(t *lowering.Target) bool { return t.Holds(match.Predicates()...) == flow.Yes }) {
				report(p, diag.Finding{
					Level:       diag.Note,
					Subject:     op + " on " + string(key.Type),
					Message:     match.Record.Name() + " has a pattern for " + op + ", which is always Expand for " + string(key.Type),
					At:          diag.Label{Span: match.Record.Span()},
					Related:     []diag.Label{{Span: setting.At, Text: "made Expand here"}},
					Consequence: "llc would expand it, and never select the instruction",
					Help:        "leave the operation Legal where the instruction exists, or drop the pattern",
				})
			}
		}
	}
}

// expandedPattern returns an instruction's own pattern for an operation that is Expand for its type, and only by default.
func expandedPattern(l *legalize.Legalizer, op string) (*patterns.Pattern, lowering.Key) {
	if slices.Contains([]string{"ConstantFP", "TRAP", "DEBUGTRAP", "PREFETCH"}, op) { // Expand may keep these
		return nil, lowering.Key{}
	}
	for _, match := range l.Patterns.Rooted("ISD::" + op) {
		for _, t := range match.Source.Type().Types() {
			key := lowering.Key{Op: op, Type: lowering.Type(t.Name)}
			if !match.IsPat && key.Type.IsScalar() && l.HasRegisters(key.Type) == flow.Yes && has(l.Target, key, lowering.Expand) &&
				!l.Settings(key)[0].At.Valid() && l.Holds(match.Predicates()...) == flow.Yes {
				return match.Pattern, key
			}
		}
	}
	return nil, lowering.Key{}
}
