package lowering

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
)

// Gap is an operation that is Legal on every subtarget, and that nothing selects.
type Gap struct {
	Operation
	Type Type
	// Setting is what makes it Legal, or the zero Setting when it is so by default.
	Setting Setting
	Owner   *Lowering
}

// Gaps returns those of Operations, for each of the backend's lowerings.
var Gaps = model.PerBackend(func(b *model.Backend) ([]Gap, error) {
	s, err := selectorOf(b)
	if s == nil {
		return nil, err
	}
	var gaps []Gap
	for _, l := range Of(b) {
		for _, op := range Operations {
			for _, t := range l.keys(op) {
				gap, found, err := l.gap(s, op, t)
				if err != nil && !op.IsOptional() {
					return nil, err
				}
				if found && !slices.ContainsFunc(gaps, func(other Gap) bool { return other.Name == op.Name && other.Type == t }) {
					gaps = append(gaps, gap)
				}
			}
		}
	}
	return gaps, nil
})

// keys returns the types for which ordinary programs need an operation.
func (l *Lowering) keys(op Operation) []Type {
	word := l.Actions().Word()
	switch {
	case word == "" || !l.mayArise(op, word):
		return nil
	case op.Key == ByOther:
		return []Type{Other}
	case op.Key == ByNarrow:
		return slices.DeleteFunc([]Type{"i1", "i8", "i16", "i32"}, func(t Type) bool { return t.Bits() >= cmp.Or(word.Bits(), minChosenBits) })
	case op.Key == ByPointer && slices.ContainsFunc(l.Actions().Integers(), func(t Type) bool { return !l.isLegal(op.Name, t) }):
		return nil // that may be the pointer type
	}
	return []Type{word}
}

// mayArise is false for an operation that LLVM creates only when another is not Legal, or only by
// the leave of a hook.
func (l *Lowering) mayArise(op Operation, word Type) bool {
	switch op.Name {
	case "SDIVREM", "UDIVREM":
		return l.isExpand(op.Name[:1]+"REM", word)
	case "BR_JT":
		return l.mayUseJumpTables()
	case "BRIND", "JumpTable":
		return l.isExpand("BR_JT", Other) && l.isLegal("BRIND", Other) && l.mayUseJumpTables()
	case "VASTART", "VAEND":
		return !l.refusesVarArgs()
	case "VACOPY":
		return slices.ContainsFunc(l.Actions().Standing("VASTART"), func(s Setting) bool { return s.Action == Custom })
	case "STACKSAVE", "STACKRESTORE":
		return l.isExpand("DYNAMIC_STACKALLOC", word)
	case "BSWAP":
		return word != "i8"
	}
	return true
}

func (l *Lowering) mayUseJumpTables() bool {
	return !l.code.Mentions("areJTsAllowed", "setMinimumJumpTableEntries")
}

var varArgsMessage = regexp.MustCompile(`(?i)"[^"\n]*(var_?\s?arg|variadic)[^"\n]*"`)

// refusesVarArgs reports whether the lowering of arguments has a message about variadic functions.
func (l *Lowering) refusesVarArgs() bool {
	hook := l.Method("LowerFormalArguments")
	return hook != nil && slices.ContainsFunc(hook.File.Decls, func(decl *cppscan.Decl) bool {
		return decl.BodySpan.Valid() && strings.HasSuffix(decl.Name, "Arguments") && varArgsMessage.MatchString(decl.BodySpan.Text())
	})
}

func (l *Lowering) isExpand(op string, t Type) bool {
	setting, known := l.Actions().Final(op, t)
	return known && setting.Action == Expand
}

// isLegal leaves LLVM's defaults aside.
func (l *Lowering) isLegal(op string, t Type) bool {
	setting, known := l.Actions().Final(op, t)
	return known && (!setting.At.Valid() || setting.Action == Legal)
}

func (l *Lowering) gap(s *selector, op Operation, t Type) (gap Gap, found bool, err error) {
	setting, _ := l.Actions().Final(op.Name, t)
	// Expand leaves an operation as it is when LLVM has no expansion for it.
	if !l.isLegal(op.Name, t) && (op.Expands || !setting.Sure || setting.Action != Expand || op.Key == ByWord) {
		return Gap{}, false, nil
	}
	var narrow Type
	if op.Key == ByNarrow {
		narrow = t
	}
	if selected, err := s.selects(op, narrow); selected || err != nil {
		return Gap{}, false, err
	}
	if !setting.At.Valid() {
		defaults, err := defaultsOf(s.backend)
		if err != nil {
			return Gap{}, false, err
		}
		if preset, known := defaults.Final(op.Name, t); !known || preset.At.Valid() && preset.Action != Legal {
			return Gap{}, false, nil
		}
	}
	return Gap{Operation: op, Type: t, Setting: setting, Owner: l}, l.Actions().Incomplete == nil, l.Actions().Incomplete
}

// NearMiss returns the setting that was probably meant to close the gap.
func (g Gap) NearMiss() (Setting, bool) {
	if g.Setting.At.Valid() {
		return g.Setting, true
	}
	for _, setting := range g.Owner.Actions().Standing(g.Name) {
		if setting.Direct && setting.Type.IsSingle() && (setting.Type == Other || g.Type == Other) {
			return setting, true
		}
	}
	return Setting{}, false
}

// Home returns the name of the constructor that sets the actions, or else of the class.
func (l *Lowering) Home() source.Span {
	for _, owner := range slices.Backward(l.code.Lineage(l.Class.Name)) {
		if constructors := l.code.Methods(owner, owner); len(constructors) > 0 {
			return constructors[0].NameSpan
		}
	}
	return l.Class.NameSpan
}
