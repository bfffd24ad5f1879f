package lowering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/flow"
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
		Stage: rules.CodeGen,
		Consequence: "llc aborts on the first program that needs the operation, in the words of the hook's `default`. " +
			"Without assertions it may crash or hang.",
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
			found, err := unloweredIn(l)
			if err != nil {
				p.Skip(err)
				continue
			}
			hookless := map[*lowering.Hook][]unlowered{}
			for _, u := range found {
				switch {
				case u.hook.Function == nil:
					hookless[u.hook] = append(hookless[u.hook], u)
				case u.outcome.Ends == lowering.Aborts || isLeftUnselected(p, l, u):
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

// unlowered is an operation that is Custom, and that reaches a hook with no case for it.
type unlowered struct {
	*lowering.Setting
	op      string
	hook    *lowering.Hook
	outcome *lowering.Outcome
	// elsewhere is the other hook, when that one has the case.
	elsewhere *lowering.Hook
}

// unloweredIn returns one setting of each such operation, for a type with registers if there is one.
func unloweredIn(l *lowering.Lowering) ([]unlowered, error) {
	actions := l.Actions()
	var found []unlowered
	for _, setting := range actions.All {
		op := setting.Op
		if setting.Table == lowering.Loads || setting.Table == lowering.Stores {
			op = handedOn[setting.Table][0]
		}
		// IS_FPCLASS on a vector is only a hint to the combiner: it is split before any hook is asked.
		if setting.Action != lowering.Custom || setting.IsComputed || setting.Table == lowering.CondCodes || op == lowering.AnyOp ||
			op == lowering.EveryOp || op == "IS_FPCLASS" && setting.Type.IsVector() ||
			l.Operation.Dispatch(op).HasCase && l.Results.Dispatch(op).HasCase {
			continue
		}
		u, err := follow(l, setting, op)
		if err != nil {
			return nil, err
		} else if u.hook == nil || !actions.Stands(setting) {
			continue
		}
		if i := slices.IndexFunc(found, func(other unlowered) bool { return other.op == op }); i < 0 {
			found = append(found, u)
		} else if actions.HasRegisters(found[i].Type) != flow.Yes && actions.HasRegisters(u.Type) == flow.Yes {
			found[i] = u
		}
	}
	return found, nil
}

// follow hands a Custom operation to the hook that LLVM would call: ReplaceNodeResults when its
// result has no register class, and else LowerOperation. The result has no hook if it is lowered.
func follow(l *lowering.Lowering, setting *lowering.Setting, name string) (unlowered, error) {
	registers := l.Actions().HasRegisters(setting.Type)
	hook, other, isCertain := l.Operation, l.Results, setting.Table == lowering.Operations &&
		(setting.Type == lowering.Other || registers == flow.Yes)
	op, isKnown := operationNamed(name)
	if isKnown && op.key == byWord && setting.Table == lowering.Operations && !slices.Contains([]string{"BR_CC", "SETCC", "STORE"}, name) &&
		setting.Type.Bits() > 1 && !setting.Type.IsFloat() && registers == flow.No && hasAnyRegisters(l.Actions()) {
		hook, other, isCertain = l.Results, l.Operation, !needsRegisters(name)
	}
	outcome := hook.Dispatch(name)
	if outcome.Unknown != nil || outcome.HasCase || outcome.Ends == lowering.Lowers {
		return unlowered{}, outcome.Unknown
	}
	u := unlowered{Setting: setting, op: name, hook: hook, outcome: outcome}
	switch elsewhere := other.Dispatch(name); {
	case elsewhere.Unknown != nil:
		return unlowered{}, elsewhere.Unknown
	case isCertain && (elsewhere.HasCase || elsewhere.Ends == lowering.Lowers):
		u.elsewhere = other
	case !isCertain && (elsewhere.HasCase || elsewhere.Ends != lowering.Aborts || l.Wrapper.Dispatch(name).HasCase):
		return unlowered{}, nil // the type may have no register class, and then LLVM falls back
	}
	return u, nil
}

func hasAnyRegisters(actions *lowering.Actions) bool {
	return slices.ContainsFunc(actions.All, func(s *lowering.Setting) bool { return s.Table == lowering.Registers })
}

// needsRegisters reports whether LLVM creates an operation only for types that have a register class.
func needsRegisters(op string) bool {
	return strings.HasSuffix(op, "_PARTS") || strings.HasSuffix(op, "_LOHI") || strings.HasPrefix(op, "MULH")
}

// isLeftUnselected reports whether an operation that its hook lets through comes to nothing.
func isLeftUnselected(p *rules.Pass, l *lowering.Lowering, u unlowered) bool {
	op, isKnown := operationNamed(u.op)
	if !isKnown || u.hook != l.Operation || op.expands && u.outcome.Ends == lowering.Declines {
		return false
	}
	selector, err := lowering.SelectorOf(p.Backend)
	if selector == nil || selector.HasCase(u.op) {
		return false
	}
	sets, setsErr := patternSets(p.Backend)
	if len(sets.rooted("ISD::"+u.op)) > 0 {
		return false
	}
	if err = cmp.Or(err, setsErr, sets.doubt()); err != nil {
		p.Skip(err)
	}
	return err == nil
}

func describeUnlowered(u unlowered) diag.Finding {
	forType := ""
	if u.Table == lowering.Operations && u.Type != lowering.Other && u.Type != lowering.AnyType && u.Type != lowering.Vectors {
		forType = " for " + string(u.Type)
	}
	finding := diag.Finding{
		Subject:     "ISD::" + u.op,
		Message:     fmt.Sprintf("ISD::%s is Custom%s, and %s has no case for it", u.op, forType, u.hook.Name),
		At:          diag.Label{Span: u.At},
		Consequence: "llc would abort in " + u.hook.Name + " on the first program that needs it",
		Help:        fmt.Sprintf("add `case ISD::%s:` to %s", u.op, u.hook.Name),
	}
	if u.outcome.Ends != lowering.Aborts {
		finding.Consequence = "it would reach instruction selection as it is, and llc would abort: Cannot select"
	}
	if op, ok := operationNamed(u.op); u.elsewhere != nil {
		finding.Help += fmt.Sprintf("; LLVM does not call %s, which has one, for %s", u.elsewhere.Name, u.Type)
	} else if ok && op.expands {
		finding.Help += ", or make the action Expand"
	}
	if u.outcome.At.Valid() {
		finding.Related = []diag.Label{{Span: u.outcome.At, Text: "it ends up here"}}
	}
	return finding
}

func describeMissingHook(l *lowering.Lowering, found []unlowered) diag.Finding {
	first := found[0]
	var ops []string
	for _, u := range found {
		ops = append(ops, "ISD::"+u.op)
	}
	finding := diag.Finding{
		Subject:     first.hook.Name,
		Message:     fmt.Sprintf("%s makes %s Custom, and does not override %s", l.Class.Name, rules.List(ops), first.hook.Name),
		At:          diag.Label{Span: first.At},
		Consequence: "llc would abort: " + first.hook.Name + " not implemented for this target!",
		Help:        "override " + first.hook.Name + ", with a case for each Custom operation",
	}
	if first.hook == l.Results {
		finding.At.Text = fmt.Sprintf("%s has no register class, so LowerOperation is not asked", first.Type)
	}
	return finding
}
