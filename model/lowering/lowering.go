// Package lowering answers questions about a backend's SelectionDAG: what becomes of each
// operation, which nodes it creates, and what selects them.
package lowering

import (
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/startup"
)

// Lowering is a subclass of TargetLowering that no other derives from, with what it inherits.
type Lowering struct {
	Class *cppscan.Class
	// Actions gives what its constructor says of each operation.
	Actions func() *Actions
	// Operation is LowerOperation, and Results is ReplaceNodeResults.
	Operation, Results *Hook

	code *code.Code
}

// Of returns the backend's lowerings. There are none unless it selects through SelectionDAG:
// GlobalISel needs the class too, and never asks it to lower.
func Of(b *model.Backend) []*Lowering {
	lowerings, _ := findLowerings(b)
	return lowerings
}

var findLowerings = model.PerBackend(func(b *model.Backend) ([]*Lowering, error) {
	c := code.Of(b)
	if !startup.HasSelectionDAG(b) && HasGlobalISel(b) {
		return nil, nil
	}
	var lowerings []*Lowering
	for _, class := range c.Leaves(c.Subclasses("TargetLowering")) {
		l := &Lowering{Class: class, code: c}
		l.Actions = sync.OnceValue(l.readActions)
		l.Operation, l.Results = l.hook("LowerOperation"), l.hook("ReplaceNodeResults")
		lowerings = append(lowerings, l)
	}
	return lowerings, nil
})

// HasGlobalISel reports whether the backend can select without SelectionDAG.
func HasGlobalISel(b *model.Backend) bool { return code.Of(b).Mentions("IRTranslator") }

// Method returns the definition that the class uses for a method, or nil.
func (l *Lowering) Method(name string) *cppscan.Function { return method(l.code, l.Class.Name, name) }

func method(c *code.Code, class, name string) *cppscan.Function {
	for _, owner := range c.Lineage(class) {
		if definitions := c.Methods(owner, name); len(definitions) > 0 {
			return definitions[0]
		}
	}
	return nil
}

// Lacks reports whether a class of the backend has not begun to override a method. One that is
// declared and not defined, or defined and not declared, or misspelt, is a mistake in the C++.
func Lacks(b *model.Backend, class *cppscan.Class, name string) (bool, error) {
	c := code.Of(b)
	if c.Member(class.Name, name) != nil || method(c, class.Name, name) != nil {
		return false, nil
	}
	for _, owner := range c.Lineage(class.Name) {
		base := c.Class(owner)
		if base == nil {
			continue
		}
		if base.Broken() {
			return false, c.Unclear(base.NameSpan, "the bases of "+owner+" could not be read")
		}
		if slices.ContainsFunc(base.Members, func(member *cppscan.Decl) bool { return isMisspeltHook(member, name) }) {
			return false, nil
		}
	}
	err := c.MayHideIn(name, class.Span.File)
	return err == nil, err
}

// isMisspeltHook allows for the helpers that real backends name much like a hook, such as LowerCall_32.
func isMisspeltHook(member *cppscan.Decl, hook string) bool {
	_, near := diag.Nearest(hook, slices.Values([]string{member.Name}))
	return strings.EqualFold(member.Name, hook) || near && member.Is(cppscan.Override) && member.Name != "Can"+hook
}
