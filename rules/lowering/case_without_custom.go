package lowering

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var caseWithoutCustom = &rules.Rule{
	ID:    "case-without-custom",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "LowerOperation has a case for an operation that is not Custom",
		Finds: "A case of `LowerOperation` that never runs, because no action makes its operation `Custom`, or a later action " +
			"undoes that. It is a warning when nothing else selects or expands the operation, and otherwise a note.",
		Stage:       rules.CodeGen,
		Consequence: "The operation reaches instruction selection as it is.",
		Says:        []string{"Cannot select: …"},
		Cure:        "Call `setOperationAction` with `Custom` in the constructor, or remove the case.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  // Custom: LowerOperation rewrites it.\n",
			Good: "  // Custom: LowerOperation rewrites it.\n  setOperationAction(ISD::GlobalAddress, MVT::i32, Custom);\n",
		},
	},
	Run: func(p *rules.Pass) error {
		dead, err := deadCases(p.Backend)
		if len(dead) == 0 {
			return err
		}
		gaps, _ := gapsOf(p.Backend) // where that is unknown, the case is still dead
		for _, d := range dead {
			finding := diag.Finding{
				Level:   diag.Note,
				Subject: "ISD::" + d.op,
				Message: fmt.Sprintf("LowerOperation has a case for ISD::%s, which is never Custom", d.op),
				At:      diag.Label{Span: d.at, Text: "this never runs"},
				Help:    "make it Custom with setOperationAction, or remove the case",
			}
			if i := slices.IndexFunc(gaps, func(g *gap) bool { return g.Op == d.op }); i >= 0 {
				finding.Level, finding.Consequence = diag.Warning, "llc would abort on "+gaps[i].neededFor+": Cannot select"
				finding.Help = fmt.Sprintf("add `%s` to the constructor", gaps[i].Key().Call(lowering.Custom))
			}
			finding.Supersedes = []diag.Consequences{{Rules: []string{ignoredAction.ID}, Subject: finding.Subject}}
			if d.override != nil {
				finding.Related = []diag.Label{
					{Span: d.custom.At, Text: "made Custom here"}, {Span: d.override.At, Text: "and then " + string(d.override.Action)},
				}
				finding.Help = "remove one of the two actions: the last one counts"
			}
			report(p, finding)
		}
		return nil
	},
}

// deadCase is a case of LowerOperation for an operation that is never Custom.
type deadCase struct {
	op string
	at source.Span
	// custom is a setting that would have reached it, and override the later one that undoes that.
	custom, override *lowering.Setting
}

// deadCases returns the cases that none of the backend's lowerings reaches.
var deadCases = model.PerBackend(func(b *model.Backend) ([]deadCase, error) {
	var dead []deadCase
	var live []string
	var unknown error
	if lowersUnasked(cxx.Of(b)) {
		return nil, nil
	}
	for _, l := range lowering.Of(b) {
		actions := l.Actions()
		unknown = cmp.Or(unknown, actions.Incomplete, l.Operation.Rest().Unknown)
		custom := customOperations(actions)
		for _, label := range labelsOf(cxx.Of(b), l.Operation) {
			op := label.Text
			if custom[op] || custom[lowering.AnyOp] || custom[lowering.EveryOp] || lowering.IsCustomByDefault(op) {
				live = append(live, op)
			} else if outcome := l.Operation.Dispatch(op); outcome.HasCase && outcome.Ends != lowering.Aborts &&
				!slices.ContainsFunc(dead, func(d deadCase) bool { return d.op == op }) {
				dead = append(dead, newDeadCase(label, actions))
			}
		}
	}
	if dead = slices.DeleteFunc(dead, func(d deadCase) bool { return slices.Contains(live, d.op) }); len(dead) > 0 && unknown != nil {
		return nil, unknown
	}
	return dead, nil
})

// handedOn lists the operations that a Custom cell of each other table hands to LowerOperation.
var handedOn = map[lowering.Table][]string{
	lowering.Loads: {"LOAD"}, lowering.Stores: {"STORE"},
	lowering.CondCodes: {"SETCC", "SELECT_CC", "BR_CC", "STRICT_FSETCC", "STRICT_FSETCCS", "SETCCCARRY", "VP_SETCC"},
}

// customOperations returns those that are Custom for any type, on any subtarget.
func customOperations(actions *lowering.Actions) map[string]bool {
	custom := map[string]bool{}
	for _, setting := range actions.All {
		ops := handedOn[setting.Table]
		if setting.Table == lowering.Operations {
			ops = []string{setting.Op}
		}
		for _, op := range ops {
			custom[op] = custom[op] || setting.Action == lowering.Custom && actions.Stands(setting)
		}
	}
	if len(actions.Calls("setPartialReduceMLAAction")) > 0 {
		for _, kind := range []string{"SMLA", "UMLA", "SUMLA", "FMLA"} {
			custom["PARTIAL_REDUCE_"+kind] = true
		}
	}
	return custom
}

// labelsOf returns the case labels for LLVM's operations in LowerOperation, in that of a base, and in a helper of theirs alone.
func labelsOf(p *cxx.Program, hook *lowering.Hook) []*flow.Value {
	var labels []*flow.Value
	for _, function := range hook.Dispatchers() {
		if function.Name != hook.Name && len(p.CallsOf(function.Name)) > 1 {
			continue
		}
		for label := range p.Body(function).OfKind(cppscan.Case) {
			if v := flow.Eval(p, label.Child(0), flow.Options{}).One(); v.Kind == flow.Symbol && v.Scope == "ISD" {
				labels = append(labels, v)
			}
		}
	}
	return labels
}

func newDeadCase(label *flow.Value, actions *lowering.Actions) deadCase {
	dead := deadCase{op: label.Text, at: label.Span()}
	for _, setting := range actions.All {
		if setting.Op == dead.op && setting.Action == lowering.Custom {
			deciding, _ := actions.Deciding(setting.Key)
			dead.custom, dead.override = setting, deciding[len(deciding)-1]
		}
	}
	return dead
}

// lowersUnasked reports whether the backend calls LowerOperation on nodes of its own making.
func lowersUnasked(p *cxx.Program) bool {
	return slices.ContainsFunc(p.CallsOf("LowerOperation"), func(call *cppscan.Node) bool {
		caller, given := call.Tree.Decl, call.Child(1).Local
		return !slices.Contains([]string{"LowerOperation", "LowerOperationWrapper", "ReplaceNodeResults"}, caller.Name) &&
			(given == nil || !given.Is(cppscan.Parameter))
	})
}
