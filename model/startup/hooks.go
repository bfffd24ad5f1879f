package startup

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/code"
)

// Lacks reports whether a class leaves a hook to LLVM's default, or answers it with null.
// A hook that is pure in LLVM, or that the class misspells, is another rule's business.
func Lacks(b *model.Backend, class *cppscan.Class, hook string, llvmHeaders ...string) (bool, error) {
	c := code.Of(b)
	if member := c.Member(class.Name, hook); member != nil {
		definitions := c.Methods(member.Parent.Name, hook)
		return len(definitions) > 0 && !slices.ContainsFunc(definitions, func(f *cppscan.Function) bool { return !returnsNull(f) }), nil
	}
	if err := c.MayHideIn(hook, class.Span.File); err != nil {
		return false, err
	}
	for _, name := range c.Lineage(class.Name) {
		ancestor := c.Class(name)
		if ancestor == nil {
			continue
		}
		for _, member := range ancestor.Members {
			if member.Kind == cppscan.MacroDecl {
				return false, c.Unclear(member.Span, "a macro may declare "+hook)
			}
			if _, near := diag.Nearest(member.Name, slices.Values([]string{hook})); near && member.Is(cppscan.Override) && !declares(b, member.Name, llvmHeaders) {
				return false, nil
			}
		}
	}
	decl := llvmHook(b, hook, llvmHeaders)
	return b.LLVM == nil || decl != nil && !decl.Is(cppscan.Pure), nil
}

func declares(b *model.Backend, hook string, headers []string) bool {
	return llvmHook(b, hook, headers) != nil
}

func llvmHook(b *model.Backend, hook string, headers []string) *cppscan.Decl {
	if b.LLVM == nil {
		return nil
	}
	for _, name := range headers {
		if header, err := code.FindLLVMFile(b.LLVM, name); err == nil && len(header.Named(hook)) > 0 {
			return header.Named(hook)[0]
		}
	}
	return nil
}

func returnsNull(function *cppscan.Function) bool {
	if !code.Says(function.Decl, "nullptr", "NULL") {
		return false
	}
	body := function.Body()
	returned := body.Child(0).Child(0).Text
	return len(body.Children) == 1 && body.Child(0).Kind == cppscan.Return && (returned == "nullptr" || returned == "NULL")
}

// NeedsSelectionDAGInfo reports whether this LLVM's SelectionDAG asks the target's
// SelectionDAGTargetInfo about every target node, where older ones ask only about memcpy and kin.
func NeedsSelectionDAGInfo(b *model.Backend) bool {
	return declares(b, "mayRaiseFPException", []string{"include/llvm/CodeGen/SelectionDAGTargetInfo.h"})
}
