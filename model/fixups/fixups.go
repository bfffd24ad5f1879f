// Package fixups follows a backend's fixups through their life: the enum of kinds, where the encoder creates them, the table
// that describes them, what applyFixup writes, and the relocations that they become.
package fixups

import (
	"slices"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// FirstKind is the number that LLVM leaves for a backend's first fixup.
const FirstKind = "FirstTargetFixupKind"

// Fixups is safe for concurrent use.
type Fixups struct {
	Program *cxx.Program
	// Enum is nil for a backend that has no kinds of its own.
	Enum *cppscan.Enum
	// Kinds holds the enumerators that are numbered one by one from the first, without the marker that ends them.
	Kinds []*Kind
	// Backends holds the subclasses of MCAsmBackend that define or inherit an applyFixup, one for each definition.
	Backends []*cxx.Object

	creations memo.Map[*cppscan.Function, []Creation]
	all       func() []Creation
	tables    func() ([]*Table, error)
	// describers gives getFixupKindInfo and what it leads to.
	describers func() map[*cppscan.Decl]bool
	pickers    func() map[*cppscan.Decl]bool
}

// Kind is one kind of fixup.
type Kind struct {
	cppscan.Enumerator
	Object *cxx.Object
	Index  int // in Fixups.Kinds
}

// Of returns the fixups of a backend.
var Of = model.PerBackend(func(b *model.Backend) (*Fixups, error) {
	f := &Fixups{Program: cxx.Of(b)}
	f.all, f.tables, f.pickers = sync.OnceValue(f.findCreations), sync.OnceValues(f.readTables), sync.OnceValue(f.findPickers)
	f.describers = sync.OnceValue(func() map[*cppscan.Decl]bool {
		var hooks []*cppscan.Decl
		for _, hook := range f.Program.Definitions(infoHook) {
			hooks = append(hooks, hook.Decl)
		}
		return flow.GraphOf(b).From(hooks...)
	})
	for _, class := range cxx.Leaves(f.Program.Subclasses("MCAsmBackend")) {
		hook := class.Method("applyFixup")
		if hook != nil && !slices.ContainsFunc(f.Backends, func(other *cxx.Object) bool { return other.Method("applyFixup") == hook }) {
			f.Backends = append(f.Backends, class)
		}
	}
	switch enums := f.findEnums(); {
	case len(enums) > 1:
		return nil, f.Program.Unclear(enums[1].Span, "there is more than one enum of fixups")
	case len(enums) == 1 && (enums[0].Partial || enums[0].File.Damage != nil):
		return nil, f.Program.Unclear(enums[0].Span, "part of the enum of fixups could not be read")
	case len(enums) == 1:
		f.Enum = enums[0]
		f.readKinds()
	}
	return f, nil
})

// findEnums returns the enums that refer to FirstKind. Some backends number their relocation specifiers from it too, so one
// must also count its kinds, or have one that is created.
func (f *Fixups) findEnums() []*cppscan.Enum {
	var counted, created []*cppscan.Enum
	for use := range f.Program.Uses(FirstKind) {
		decl := use.Tree.Decl
		if decl.Kind != cppscan.EnumDecl || slices.Contains(counted, decl.Enum()) {
			continue
		}
		if parent := use.Parent; parent != nil && parent.Kind == cppscan.Binary && parent.Text == "-" {
			counted = append(counted, decl.Enum())
		} else if !slices.Contains(created, decl.Enum()) {
			created = append(created, decl.Enum())
		}
	}
	if len(counted) > 0 {
		return counted
	}
	return slices.DeleteFunc(created, func(enum *cppscan.Enum) bool {
		return !slices.ContainsFunc(f.Creations(), func(c Creation) bool { return c.Kind.Object != nil && c.Kind.Object.Decl == enum.Decl })
	})
}

func (f *Fixups) readKinds() {
	for i, enumerator := range f.Enum.Enumerators {
		if i > 0 && (enumerator.Value != nil && enumerator.Value.Ident() != FirstKind || f.isMarker(enumerator.Name)) {
			return
		}
		f.Kinds = append(f.Kinds, &Kind{enumerator, f.Program.Declares(f.Enum.Decl).Member(enumerator.Name), i})
	}
}

// isMarker reports whether an enumerator only counts those before it.
func (f *Fixups) isMarker(name string) bool {
	return name == "LastTargetFixupKind" || name == "NumTargetFixupKinds" ||
		slices.ContainsFunc(f.Enum.Enumerators, func(e cppscan.Enumerator) bool {
			return e.Value != nil && e.Value.Kind == cppscan.Binary && e.Value.Text == "-" && e.Value.Child(0).Ident() == name
		})
}

// Named returns the kind with this name, or nil.
func (f *Fixups) Named(name string) *Kind {
	if i := slices.IndexFunc(f.Kinds, func(kind *Kind) bool { return kind.Name == name }); i >= 0 {
		return f.Kinds[i]
	}
	return nil
}

// KindOf returns the backend's own kind that a value is, or nil.
func (f *Fixups) KindOf(v *flow.Value) *Kind {
	if kind := f.Named(v.Text); kind != nil && v.Kind == flow.Symbol {
		return kind
	}
	return nil
}

// Chosen returns a place where code picks a kind, as opposed to testing for it, or nil.
func (f *Fixups) Chosen(kind *Kind) *cppscan.Node {
	for use := range f.Program.Uses(kind.Name) {
		outer := use.Parent
		for outer != nil && outer.Kind == cppscan.Cast {
			outer = outer.Parent
		}
		isTest := outer != nil && (outer.Kind == cppscan.Case || outer.Kind == cppscan.Binary && outer.Text != "+")
		if decl := use.Tree.Decl; !isTest && decl != f.Enum.Decl && !f.describers()[decl] && decl.Name != "getFixupKind" {
			return use
		}
	}
	return nil
}

// ofFixup answers the calls on an MCFixup of one kind. It leaves the others to the walker.
func ofFixup(kind flow.Values, step *flow.Step) (flow.Values, bool) {
	switch {
	case step.Calls("MCFixup::getKind", "MCFixup::getTargetKind"):
		return kind, true
	case step.Calls("isRelocation", "isRelocRelocation") && step.Arg(0).Has(kind.One()):
		return flow.Bool(false), true
	}
	return nil, false
}
