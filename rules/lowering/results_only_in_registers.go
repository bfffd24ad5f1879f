package lowering

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
	"backendlint/tdscan"
)

var resultsOnlyInRegisters = &rules.Rule{
	ID:    "results-only-in-registers",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A result that does not fit the registers has nowhere to go",
		Finds: "A `LowerReturn` that always analyzes its values with a convention which can only assign registers, in a " +
			"`TargetLowering` with no `CanLowerReturn`. One that reports an error of its own first is left alone.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts, or crashes, on a function that returns a wide integer or a structure.",
		Says:        []string{"unable to allocate function return", "Return operand #… has unhandled type"},
		Cure:        "Override `CanLowerReturn` with `CCState::CheckReturn`; LLVM then returns what does not fit through memory.",
		Example: rules.Example{
			File: "MyISAISelLowering.h",
			Bad: `class MyISASubtarget;

class MyISASmallLowering : public TargetLowering {
  SDValue LowerReturn(SDValue Chain, CallingConv::ID, bool, const SmallVectorImpl<ISD::OutputArg> &Outs,
                      const SmallVectorImpl<SDValue> &, const SDLoc &, SelectionDAG &) const override {
    State.AnalyzeReturn(Outs, RetCC_MyISA);
    return Chain;
  }
};`,
			Good: "class MyISASubtarget;",
		},
	},
	Run: func(p *rules.Pass) error {
		p.SkipPartWithoutLLVM()
		for _, l := range lowering.Of(p.Backend) {
			lacks, err := lowering.Lacks(p.Backend, l.Class, "CanLowerReturn")
			if err != nil {
				p.Skip(err)
			}
			if !lacks {
				continue
			}
			trace := l.WalkConvention("LowerReturn", "", nil)
			if trace == nil {
				continue
			}
			analysis := trace.First("AnalyzeReturn")
			if analysis == nil || !analysis.When.IsSure() || slices.ContainsFunc(trace.Steps[:slices.Index(trace.Steps, analysis)], refuses) {
				continue
			}
			if convention := analysis.Arg(1).One().Object; convention != nil && convention.Record.IsA("CallingConv") &&
				!anyAction(convention.Record, mayUseMemory) {
				report(p, diag.Finding{
					Subject:     l.Class.Name,
					Message:     convention.Name + " returns values only in registers, and " + l.Class.Name + " has no CanLowerReturn",
					At:          diag.Label{Span: analysis.Node.Child(2).Span},
					Related:     []diag.Label{{Span: convention.Record.Span(), Text: "defined here"}},
					Consequence: "llc would abort on a result that needs more registers: unable to allocate function return",
					Help:        "override CanLowerReturn to return `CCInfo.CheckReturn(Outs, " + convention.Name + ")`",
				})
			}
		}
		return nil
	},
}

func refuses(step *flow.Step) bool {
	return step.Aborts && step.Node.Ident() != "assert" || step.Calls("diagnose", "emitError")
}

func mayUseMemory(action *tdscan.Record) bool {
	return isSet(action, "Custom") || action.Unknown() != "" ||
		slices.ContainsFunc([]string{"CCAssignToStack", "CCAssignToStackWithShadow", "CCCustom", "CCPassIndirect"}, action.IsA)
}
