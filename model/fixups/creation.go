package fixups

import (
	"maps"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

const create = "MCFixup::create"

// Creation is a call of MCFixup::create, with one of the kinds that it may be given.
type Creation struct {
	// Kind is Opaque when it is not known.
	Kind   *flow.Value
	Step   *flow.Step
	Offset flow.Values // in bytes, from the start of the instruction
}

// Creations returns those of the whole backend.
func (f *Fixups) Creations() []Creation { return f.all() }

func (f *Fixups) findCreations() []Creation {
	graph := flow.GraphOf(f.Program.Backend)
	// A helper that is given the kind creates for its callers.
	pending := map[*cppscan.Decl]bool{}
	for _, call := range f.Program.CallsOf(create) {
		pending[call.Tree.Decl] = true
		for _, caller := range graph.Referrers(call.Tree.Decl) {
			pending[caller] = true
		}
	}
	var all []Creation
	for _, decl := range slices.SortedFunc(maps.Keys(pending), func(a, b *cppscan.Decl) int { return a.Span.Compare(b.Span) }) {
		if decl.Function() != nil {
			all = append(all, f.CreatedBy(decl.Function())...)
		}
	}
	return all
}

// CreatedBy returns the fixups that a function creates, itself or through helpers.
func (f *Fixups) CreatedBy(function *cppscan.Function) []Creation {
	return f.creations.Value(function, func() []Creation {
		options := flow.Options{Enter: flow.GraphOf(f.Program.Backend).Toward(create)}
		var found []Creation
		for step := range flow.Walk(f.Program, function, options).Calls(create) {
			for _, kind := range step.Arg(2) {
				own := f.narrow(step, kind, options)
				found = append(found, Creation{kind, own, own.Arg(0)})
			}
		}
		return found
	})
}

// narrow runs a helper again with just one of the kinds that it is given, since the other arguments may depend on that.
func (f *Fixups) narrow(step *flow.Step, kind *flow.Value, options flow.Options) *flow.Step {
	call := step.Frame.Call
	if call == nil || len(step.Arg(2)) == 1 {
		return step
	}
	options.Args = slices.Clone(call.Args)
	i := slices.IndexFunc(call.Args, func(arg flow.Values) bool { return arg.Has(kind) })
	if i < 0 || kind.Object == nil {
		return step
	}
	options.Args[i] = flow.Of(kind.Object)
	for again := range flow.Walk(f.Program, step.Frame.Function, options).Calls(create) {
		if again.Node == step.Node {
			return again
		}
	}
	return step
}

// IsPCRelative says whether the assembler subtracts the address of a fixup: by its creation where that can say so, and before
// that by the flags of its kind. known is false if neither tells.
func (f *Fixups) IsPCRelative(c Creation) (relative, known bool) {
	if f.Program.Global("MCFixup").Member("isPCRel") != nil {
		if len(c.Step.Args) < 4 {
			return false, len(f.Program.CallsOf("MCFixup::setPCRel")) == 0
		}
		truth, known := c.Step.Arg(3).Int()
		return truth != 0, known
	}
	kind := f.KindOf(c.Kind)
	tables, _ := f.Tables()
	if kind == nil || len(tables) == 0 || kind.Index >= len(tables[0].Rows) {
		return false, false
	}
	return tables[0].Rows[kind.Index].HasFlags, true
}

// MayBePCRelative reports whether some fixup of a kind is PC-relative, or its own row of the table says so.
func (f *Fixups) MayBePCRelative(kind *Kind) bool {
	tables, _ := f.Tables()
	if len(tables) > 0 && tables[0].Row(kind.Name) != nil && tables[0].Row(kind.Name).HasFlags {
		return true
	}
	return slices.ContainsFunc(f.Creations(), func(c Creation) bool {
		relative, _ := f.IsPCRelative(c)
		return relative && f.KindOf(c.Kind) == kind
	})
}
