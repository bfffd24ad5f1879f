package lowering

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var unselectedNode = &rules.Rule{
	ID:    "unselected-node",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A target node is created, and nothing selects it",
		Finds: "A node such as `MyISAISD::CALL`, or the `CALLSEQ_START` and `CALLSEQ_END` around a call, that the backend creates, " +
			"that no pattern holds, that the selector's C++ never names, and that the combiner and `LowerOperation` have no case for. " +
			"It is an error when it is the only node that `LowerReturn` creates.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first program that leads to the node.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Match the node in an instruction's pattern or a `Pat`, or give it a case in `Select`.",
		Example:     rules.Example{File: "MyISAInstrInfo.td", Bad: `"ret", []>`, Good: `"ret", [(MyISARet)]>`},
	},
	Run: func(p *rules.Pass) error {
		selector, err := lowering.SelectorOf(p.Backend)
		if selector == nil {
			return err
		}
		sets, err := patternSets(p.Backend)
		if err != nil {
			return err
		}
		var findings []diag.Finding
		for _, node := range targetNodes(p.Backend, sets) {
			opcode := node.String()
			if sets.holds(opcode) || selector.LooksAt(opcode) || slices.ContainsFunc(lowering.Of(p.Backend), func(l *lowering.Lowering) bool {
				return l.Combiner.Dispatch(opcode).HasCase || l.Operation.Dispatch(opcode).HasCase || l.Results.Dispatch(opcode).HasCase
			}) {
				continue
			}
			creations := node.Creations()
			if i := slices.IndexFunc(creations, func(c lowering.Creation) bool { return isReached(p.Backend, c) }); i >= 0 {
				findings = append(findings, describeUnselected(p.Backend, sets, opcode, creations[i].At, creations[i].Call.Frame.Function.Name))
			}
		}
		for _, op := range []string{"CALLSEQ_START", "CALLSEQ_END"} {
			calls := slices.DeleteFunc(cxx.Of(p.Backend).CallsOf("get"+op),
				func(call *cppscan.Node) bool { return !flow.GraphOf(p.Backend).IsLive(call.Tree.Decl) })
			if len(calls) > 0 && !sets.holds("ISD::"+op) && !selector.HasCase(op) {
				findings = append(findings, describeUnselected(p.Backend, sets, "ISD::"+op, calls[0].Child(0).Span, calls[0].Tree.Decl.Name))
			}
		}
		if len(findings) > 0 && sets.doubt() != nil {
			return sets.doubt()
		}
		for _, finding := range findings {
			report(p, finding)
		}
		return nil
	},
}

// targetNodes returns the nodes that the C++ declares, and those that TableGen declares for it.
func targetNodes(b *model.Backend, sets allPatterns) []*lowering.TargetNode {
	var nodes []*lowering.TargetNode
	for _, enum := range lowering.NodeEnums(b) {
		nodes = append(nodes, enum.Nodes...)
	}
	if lowering.GeneratesNodes(b) {
		for _, set := range sets {
			for _, record := range set.Root.Own("SDNode") {
				opcode, _ := record.Text("Opcode")
				if node := lowering.NewTargetNode(b, opcode); node != nil {
					nodes = append(nodes, node)
				}
			}
		}
	}
	return nodes
}

// isReached is false for a place that only LowerOperation leads to, and with no operation that is Custom on a CPU which gets there.
func isReached(b *model.Backend, created lowering.Creation) bool {
	leading, isOnlyLowered := flow.GraphOf(b).To(created.Call.Node), true
	for decl := range leading {
		if f := decl.Function(); f != nil && f.Name != "LowerOperation" && cxx.Of(b).Declaration(f).IsVirtual() || f == nil {
			isOnlyLowered = false
		}
	}
	if !isOnlyLowered {
		return true
	}
	var reached bool
	_ = legalize.With(b, func(survey *legalize.Survey) { // an unknown leaves no Targets
		reached = len(survey.Targets) == 0 || slices.ContainsFunc(survey.Targets, func(targets []*lowering.Target) bool {
			return lowersTo(targets, created.Op, leading)
		})
	})
	return reached
}

// lowersTo reports whether LowerOperation creates a node for some Custom operation, on one of a lowering's CPUs.
func lowersTo(targets []*lowering.Target, opcode string, leading map[*cppscan.Decl]bool) bool {
	hook, mayCreate := targets[0].Operation, map[string]bool{}
	creates := func(op string, subtarget flow.Given) bool {
		node := lowering.Node{Op: op, Operand: lowering.AnyOperand}
		outcome := hook.Run(node, subtarget, func(f *cppscan.Function) bool { return leading[f.Decl] })
		return slices.ContainsFunc(outcome.Creates, func(c lowering.Creation) bool { return c.Op == opcode })
	}
	return slices.ContainsFunc(targets[0].Lowering.Actions().All, func(setting *lowering.Setting) bool {
		if setting.Action != lowering.Custom || !hook.Dispatch(setting.Op).HasCase {
			return false
		}
		if _, isKnown := mayCreate[setting.Op]; !isKnown {
			mayCreate[setting.Op] = creates(setting.Op, nil)
		}
		return mayCreate[setting.Op] && slices.ContainsFunc(targets, func(t *lowering.Target) bool {
			isCustom := func(s *lowering.Setting) bool { return s.Action == lowering.Custom }
			return (!setting.Type.IsScalar() || slices.ContainsFunc(t.Settings(setting.Key), isCustom)) && creates(setting.Op, t.Given())
		})
	})
}

func describeUnselected(b *model.Backend, sets allPatterns, opcode string, at source.Span, creator string) diag.Finding {
	finding := diag.Finding{
		Subject:     opcode,
		Message:     fmt.Sprintf("%s creates %s, which no pattern matches and Select has no case for", creator, opcode),
		At:          diag.Label{Span: at},
		Consequence: "llc would abort on the first program that leads here: Cannot select",
		Help:        fmt.Sprintf("define an SDNode<%q, …>, and use it in an instruction's pattern", opcode),
	}
	for _, set := range sets {
		if record := set.SDNode(opcode); record != nil && record.InUser() {
			finding.Related = []diag.Label{{Span: record.Span(), Text: "no pattern uses this"}}
			finding.Help = "use " + record.Name() + " in an instruction's pattern, or in a Pat"
		}
	}
	for _, l := range lowering.Of(b) {
		if trace := l.WalkConvention("LowerReturn", "", nil); trace != nil && !lowering.HasGlobalISel(b) &&
			slices.ContainsFunc(lowering.CreationsIn(trace), func(c lowering.Creation) bool { return c.Op == opcode && c.IsSure }) {
			finding.Level, finding.Consequence = diag.Error, "llc would abort on any function that returns: Cannot select"
		}
	}
	return finding
}
