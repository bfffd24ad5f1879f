package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var customWithoutCase = &rules.Rule{
	ID:    "custom-without-case",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "An operation is Custom, and nothing lowers it",
		Finds: "An operation whose last action is `Custom` and that has no case in `LowerOperation`, or in `ReplaceNodeResults` " +
			"when its type has no register class. Actions are followed through loops, lists, lambdas, helpers and macros. " +
			"A hook that returns `SDValue()` for the rest leaves them to LLVM's expansion, which is reported only for " +
			"operations that have none, such as `GlobalAddress`.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first program that needs the operation, in the words of the hook's `default`. Without assertions it may crash or hang.",
		Says: []string{
			"LowerOperation not implemented for this target!", "ReplaceNodeResults not implemented for this target!",
			"unexpected operation to lower", "unimplemented operand", "Should not custom lower this!", "Cannot select: …",
		},
		Cure: "Add the case, or make the action `Expand`.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  case ISD::ConstantPool:\n",
			Good: "  case ISD::ConstantPool:\n  case ISD::JumpTable:\n",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, l := range lowering.Of(p.Backend) {
			unlowered, err := l.Unlowered()
			if err != nil {
				p.Skip(err)
				continue
			}
			hookless := map[*lowering.Hook][]lowering.Unlowered{}
			for _, u := range unlowered {
				switch {
				case u.Hook.Function == nil:
					hookless[u.Hook] = append(hookless[u.Hook], u)
				case u.Ending == lowering.Aborts || isLeftUnselected(p, u):
					report(p, describeUnlowered(u))
				}
			}
			for _, hook := range []*lowering.Hook{l.Operation, l.Results} {
				if len(hookless[hook]) > 0 {
					report(p, describeMissingHook(l, hookless[hook]))
				}
			}
		}
		return nil
	},
}

// isLeftUnselected reports whether an operation that its hook lets through comes to nothing.
func isLeftUnselected(p *rules.Pass, u lowering.Unlowered) bool {
	op, known := lowering.OperationNamed(u.Op)
	if !known || u.Hook.Name != "LowerOperation" || op.Expands && u.Ending == lowering.Declines {
		return false
	}
	selected, err := lowering.Selects(p.Backend, op)
	if err != nil {
		p.Skip(err)
	}
	return err == nil && !selected
}

func describeUnlowered(u lowering.Unlowered) diag.Finding {
	finding := diag.Finding{
		Subject:     "ISD::" + u.Op,
		Message:     fmt.Sprintf("ISD::%s is Custom%s, and %s has no case for it", u.Op, forType(u.Type), u.Hook.Name),
		At:          diag.Label{Span: u.At},
		Consequence: "llc would abort in " + u.Hook.Name + " on the first program that needs it",
		Help:        fmt.Sprintf("add `case ISD::%s:` to %s", u.Op, u.Hook.Name),
	}
	if u.Ending != lowering.Aborts {
		finding.Consequence = "it would reach instruction selection as it is, and llc would abort: Cannot select"
	}
	if op, ok := lowering.OperationNamed(u.Op); u.Elsewhere != nil {
		finding.Help += fmt.Sprintf("; LLVM does not call %s, which has one, for %s", u.Elsewhere.Name, u.Type)
	} else if ok && op.Expands {
		finding.Help += ", or make the action Expand"
	}
	if dispatch, err := u.Hook.Dispatch(); err == nil && dispatch.RestAt.Valid() {
		finding.Related = []diag.Label{{Span: dispatch.RestAt, Text: "it ends up here"}}
	}
	return finding
}

func describeMissingHook(l *lowering.Lowering, unlowered []lowering.Unlowered) diag.Finding {
	first := unlowered[0]
	var ops []string
	for _, u := range unlowered {
		ops = append(ops, "ISD::"+u.Op)
	}
	finding := diag.Finding{
		Subject:     first.Hook.Name,
		Message:     fmt.Sprintf("%s makes %s Custom, and does not override %s", l.Class.Name, rules.List(ops), first.Hook.Name),
		At:          diag.Label{Span: first.At},
		Consequence: "llc would abort: " + first.Hook.Name + " not implemented for this target!",
		Help:        "override " + first.Hook.Name + ", with a case for each Custom operation",
	}
	if first.Hook == l.Results {
		finding.At.Text = fmt.Sprintf("%s has no register class, so LowerOperation is not asked", first.Type)
	}
	return finding
}

func forType(t lowering.Type) string {
	if !t.IsSingle() || t == lowering.Other {
		return ""
	}
	return " for " + t.String()
}
