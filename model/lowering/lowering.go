// Package lowering answers questions about a backend's SelectionDAG: what its TargetLowering says
// of each operation on each CPU, which nodes its hooks create, and what its selector takes by hand.
package lowering

import (
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/startup"
)

// Lowering is a subclass of TargetLowering that no other derives from, with what it inherits.
type Lowering struct {
	Class   *cxx.Object
	Backend *model.Backend
	// Actions gives what its constructor says, on whatever CPU.
	Actions   func() *Actions
	Operation *Hook // LowerOperation
	Wrapper   *Hook // LowerOperationWrapper
	Results   *Hook // ReplaceNodeResults
	Combiner  *Hook // PerformDAGCombine

	program      *cxx.Program
	otherSetters func() []*cppscan.Function
}

// Of returns the backend's lowerings. There are none unless it selects through SelectionDAG:
// GlobalISel needs the class too, and never asks it to lower.
func Of(b *model.Backend) []*Lowering {
	lowerings, _ := findLowerings(b)
	return lowerings
}

var findLowerings = model.PerBackend(func(b *model.Backend) ([]*Lowering, error) {
	p := cxx.Of(b)
	if !startup.HasSelectionDAG(b) && HasGlobalISel(b) {
		return nil, nil
	}
	var lowerings []*Lowering
	for _, class := range cxx.Leaves(p.Subclasses("TargetLowering")) {
		l := &Lowering{Class: class, Backend: b, program: p}
		l.otherSetters = sync.OnceValue(l.findOtherSetters)
		l.Actions = sync.OnceValue(func() *Actions { return l.readActions(nil, "", nil) })
		l.Operation, l.Wrapper = newHook(b, class, "LowerOperation"), newHook(b, class, "LowerOperationWrapper")
		l.Results, l.Combiner = newHook(b, class, "ReplaceNodeResults"), newHook(b, class, "PerformDAGCombine")
		lowerings = append(lowerings, l)
	}
	return lowerings, nil
})

// HasGlobalISel reports whether the backend can select without SelectionDAG.
func HasGlobalISel(b *model.Backend) bool {
	p := cxx.Of(b)
	return len(p.Definitions("addIRTranslator")) > 0 || len(p.Subclasses("InstructionSelector")) > 0
}

// Overrides reports whether the class has any of the methods of its own.
func (l *Lowering) Overrides(methods ...string) bool {
	return slices.ContainsFunc(methods, func(name string) bool { return l.Class.Member(name).IsOwn() })
}

// LLVMHas reports whether this LLVM's TargetLowering has a method.
func (l *Lowering) LLVMHas(method string) bool { return l.Class.Member(method) != nil }

// Home returns the name of the first constructor of the backend's that runs, or else of the class.
func (l *Lowering) Home() source.Span {
	for _, ancestor := range slices.Backward(l.Class.Lineage()) {
		if ancestor.Object.IsOwn() && ancestor.Object.Method(ancestor.Object.Name) != nil {
			return ancestor.Object.Method(ancestor.Object.Name).NameSpan
		}
	}
	return l.Class.Span()
}

// Lacks reports whether a class of the backend has not begun to override a method. One that is
// declared and not defined, or defined and not declared, or misspelt, is a mistake in the C++.
func Lacks(b *model.Backend, class *cxx.Object, name string) (bool, error) {
	p := cxx.Of(b)
	if class.Member(name).IsOwn() || slices.ContainsFunc(p.Definitions(name),
		func(f *cppscan.Function) bool { return class.Inherits(p.ClassOf(f.Decl)) }) {
		return false, nil
	}
	for _, ancestor := range class.Lineage() {
		if !ancestor.Object.IsOwn() {
			continue
		}
		if ancestor.Object.Decl.Broken() {
			return false, p.Unclear(ancestor.Object.Span(), "the bases of "+ancestor.Name+" could not be read")
		}
		if slices.ContainsFunc(ancestor.Object.Decl.Members, func(member *cppscan.Decl) bool { return isMisspeltHook(member, name) }) {
			return false, nil
		}
	}
	err := p.MayHide(name, class.Decl.File.Source)
	return err == nil, err
}

// isMisspeltHook allows for the helpers that real backends name much like a hook, such as LowerCall_32.
func isMisspeltHook(member *cppscan.Decl, hook string) bool {
	_, near := diag.Nearest(hook, slices.Values([]string{member.Name}))
	return strings.EqualFold(member.Name, hook) ||
		near && member.Is(cppscan.Override) && member.Name != "Can"+hook && hook != "Can"+member.Name
}
