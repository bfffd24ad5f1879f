package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var ignoredAction = &rules.Rule{
	ID:    "ignored-action",
	Level: diag.Note,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "An action is set under a type where LLVM never looks",
		Finds: "An action for an operation such as `BR_CC` or `SELECT_CC` that is set only under `MVT::Other`, or for one such as " +
			"`BR_JT` or `VAEND` that is set only under an integer type. Where that leaves the operation unselected, " +
			"`unselected-operation` says so instead.",
		Stage:       rules.Silent,
		Consequence: "The call has no effect, and the operation stays `Legal`.",
		Cure:        "Set the action under the type by which LLVM looks it up, or remove the call.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  setOperationAction(ISD::SELECT, MVT::Other, Expand);\n  setMinFunctionAlignment(",
			Good: "  setMinFunctionAlignment(",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, l := range lowering.Of(p.Backend) {
			actions := l.Actions()
			for _, setting := range actions.All {
				right := typeLookedUp(setting, actions.Word())
				if right == "" || slices.ContainsFunc(actions.All, func(other *lowering.Setting) bool {
					return other.Op == setting.Op && typeLookedUp(other, actions.Word()) == "" &&
						(other.Action != lowering.Legal || other.Type == right)
				}) {
					continue
				}
				if actions.Incomplete != nil {
					return actions.Incomplete
				}
				report(p, diag.Finding{
					Subject:     "ISD::" + setting.Op,
					Message:     fmt.Sprintf("ISD::%s is %s for %s, and LLVM looks it up by %s", setting.Op, setting.Action, setting.Type, right),
					At:          diag.Label{Span: setting.At},
					Consequence: "the operation stays Legal",
					Help:        fmt.Sprintf("write `%s`, or remove this", lowering.Key{Op: setting.Op, Type: right}.Call(setting.Action)),
				})
			}
		}
		return nil
	},
}

// typeLookedUp returns the type that a setting should have been for, or "" if it may be right.
func typeLookedUp(setting *lowering.Setting, word lowering.Type) lowering.Type {
	if setting.Table != lowering.Operations || setting.Action == lowering.Legal || setting.IsComputed ||
		setting.Type != lowering.Other && !setting.Type.IsScalar() {
		return ""
	}
	switch op, isKnown := operationNamed(setting.Op); {
	case !isKnown || op.name == "VAARG": // it is looked up by both
		return ""
	case op.key != byOther && setting.Type == lowering.Other:
		return word
	// The type legalizer asks for Custom by the type of an operand that has no registers.
	case op.key == byOther && setting.Type != lowering.Other && (setting.Action != lowering.Custom || setting.Type == word):
		return lowering.Other
	}
	return ""
}
