package startup

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// LeavesToDefault reports whether a class leaves a hook to LLVM's default, or answers it with null.
// That is not so of a hook that has no default, nor of one that the class tries to override under a misspelt name.
func LeavesToDefault(b *model.Backend, class *cxx.Object, hook string) (bool, error) {
	p, member := cxx.Of(b), class.Member(hook)
	if member.IsOwn() {
		definitions := class.Methods(hook)
		return len(definitions) > 0 && !slices.ContainsFunc(definitions, func(f *cppscan.Function) bool { return !returnsNull(p, f) }), nil
	}
	if err := p.MayHide(hook, class.Decl.File.Source); err != nil {
		return false, err
	}
	for _, ancestor := range class.Lineage() {
		if !ancestor.Object.IsOwn() {
			continue
		}
		for _, member := range ancestor.Object.Decl.Members {
			if member.Kind == cppscan.MacroDecl {
				return false, p.Unclear(member.Span, "a macro may declare "+hook)
			}
			if _, near := diag.Nearest(member.Name, slices.Values([]string{hook})); near && member.Is(cppscan.Override) &&
				!slices.ContainsFunc(ancestor.Object.Bases(), func(base *cxx.Type) bool { return base.Object.Member(member.Name) != nil }) {
				return false, nil
			}
		}
	}
	if member != nil {
		return member.Decl != nil && !member.Decl.Is(cppscan.Pure), nil
	}
	for _, ancestor := range class.Lineage() {
		if ancestor.Object == nil && b.LLVM != nil && !ancestor.Is(codeGenMachines...) {
			return false, p.Unclear(class.Span(), "the base class "+ancestor.Name+" was not found")
		} else if ancestor.Object == nil {
			return true, nil
		}
	}
	return false, nil
}

func returnsNull(p *cxx.Program, function *cppscan.Function) bool {
	trace := flow.Walk(p, function, flow.Options{Enter: flow.Small})
	result := trace.Result.One()
	return trace.Incomplete == nil && result.Kind == flow.Int && result.Int == 0 && p.Declares(function.Decl).Type() != nil &&
		p.Declares(function.Decl).Type().Pointers > 0
}
