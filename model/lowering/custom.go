package lowering

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Unlowered is an operation that is Custom, and that reaches a hook with no case for it.
type Unlowered struct {
	Setting
	Hook   *Hook
	Ending Ending
	// Elsewhere is the other hook, when that one has the case.
	Elsewhere *Hook
}

// Unlowered returns the first such setting of each operation.
func (l *Lowering) Unlowered() ([]Unlowered, error) {
	actions := l.Actions()
	var found []Unlowered
	for _, op := range actions.Ops() {
		for _, setting := range actions.likeliestFirst(actions.Standing(op)) {
			if setting.Action != Custom || isScalarized(setting) || !setting.Direct && op != "LOAD" && op != "STORE" {
				continue
			}
			unlowered, err := l.follow(actions, setting)
			if err != nil {
				return nil, err
			}
			if unlowered.Ending != Lowers {
				found = append(found, unlowered)
				break
			}
		}
	}
	return found, nil
}

// likeliestFirst puts the settings for types that have registers before the rest.
func (a *Actions) likeliestFirst(settings []Setting) []Setting {
	i := slices.IndexFunc(settings, func(s Setting) bool { return s.Action == Custom && a.HasRegisters(s.Type) })
	if i > 0 {
		settings[0], settings[i] = settings[i], settings[0]
	}
	return settings
}

// follow hands a Custom operation to the hook that LLVM would call: ReplaceNodeResults when its
// result has no register class, and else LowerOperation.
func (l *Lowering) follow(actions *Actions, setting Setting) (Unlowered, error) {
	hook, other, certain := l.Operation, l.Results, setting.Type == Other || actions.HasRegisters(setting.Type)
	op, known := OperationNamed(setting.Op)
	if known && op.Key == ByWord && !isKeyedByOperand(op.Name) && setting.Type.Bits() > 1 && actions.LacksRegisters(setting.Type) {
		hook, other, certain = l.Results, l.Operation, !needsRegisters(op.Name)
	}
	ending, err := hook.Ending(setting.Op)
	if err != nil || ending == Lowers {
		return Unlowered{}, err
	}
	unlowered := Unlowered{Setting: setting, Hook: hook, Ending: ending}
	switch elsewhere, err := other.Ending(setting.Op); {
	case err != nil:
		return Unlowered{}, err
	case elsewhere == Lowers && certain:
		unlowered.Elsewhere = other
	case elsewhere == Lowers:
		return Unlowered{}, nil
	case !certain && elsewhere != Aborts:
		return Unlowered{}, nil // the type may have no register class, and then LLVM falls back
	}
	if wrapper := l.Method("LowerOperationWrapper"); !certain && wrapper != nil && code.Says(wrapper.Decl, setting.Op) {
		return Unlowered{}, nil
	}
	return unlowered, nil
}

// isScalarized reports whether a setting is only a hint to the combiner: the operation gives a vector
// of i1, which is split before any hook is asked.
func isScalarized(setting Setting) bool {
	return setting.Op == "IS_FPCLASS" && strings.HasPrefix(string(setting.Type), "v")
}

// needsRegisters reports whether LLVM creates an operation only for types that have a register class.
func needsRegisters(op string) bool {
	return strings.HasSuffix(op, "_PARTS") || strings.HasSuffix(op, "_LOHI") || strings.HasPrefix(op, "MULH")
}

func isKeyedByOperand(op string) bool { return op == "BR_CC" || op == "SETCC" || op == "STORE" }

// DeadCase is a case of LowerOperation for an operation that is never Custom.
type DeadCase struct {
	Case
	// Custom is a setting that would have reached it, and Override the later one that undoes that.
	Custom, Override Setting
}

// DeadCases returns the cases that none of the backend's lowerings reaches.
func DeadCases(b *model.Backend) ([]DeadCase, error) {
	var dead []DeadCase
	var live []string
	var incomplete error
	for _, l := range Of(b) {
		actions := l.Actions()
		incomplete = cmp.Or(incomplete, actions.Incomplete)
		dispatch, err := l.Operation.Dispatch()
		if err != nil {
			return nil, err
		}
		if l.lowersUnasked() {
			return nil, nil
		}
		for _, c := range dispatch.Cases {
			if actions.MayBeCustom(c.Op) || IsCustomByDefault(c.Op) {
				live = append(live, c.Op)
			} else if c.Own && !slices.ContainsFunc(dead, func(d DeadCase) bool { return d.Op == c.Op }) {
				dead = append(dead, deadCase(c, actions))
			}
		}
	}
	dead = slices.DeleteFunc(dead, func(d DeadCase) bool { return slices.Contains(live, d.Op) })
	if len(dead) > 0 && incomplete != nil {
		return nil, incomplete
	}
	return dead, nil
}

func deadCase(c Case, actions *Actions) DeadCase {
	dead := DeadCase{Case: c}
	for _, setting := range actions.Settings(c.Op) {
		if setting.Action == Custom {
			dead.Custom = setting
		} else if setting.Type.covers(dead.Custom.Type) && dead.Custom.At.Valid() {
			dead.Override = setting
		}
	}
	return dead
}

// lowersUnasked reports whether the backend calls LowerOperation on nodes of its own making.
func (l *Lowering) lowersUnasked() bool {
	for file, use := range l.code.Uses("LowerOperation") {
		decl := file.DeclAt(use)
		if decl != nil && decl.Kind == cppscan.FunctionDecl && decl.BodySpan.Contains(use) &&
			!slices.Contains([]string{"LowerOperation", "LowerOperationWrapper", "ReplaceNodeResults"}, decl.Name) && !passesOwnNode(decl, use) {
			return true
		}
	}
	return false
}

// passesOwnNode reports whether a call's first argument is the caller's first parameter.
func passesOwnNode(caller *cppscan.Decl, callee source.Span) bool {
	function := caller.Function()
	return function != nil && len(function.Params) > 0 && cppscan.TokenAfter(cppscan.TokenAfter(callee)).Text() == function.Params[0].Name
}
