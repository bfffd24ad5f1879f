package fixups

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Application is one call of applyFixup. What is nil is left unknown.
type Application struct {
	Kind, Value, IsResolved, IsPCRelative, Offset flow.Values
}

// Apply follows the applyFixup of one of Backends.
func (f *Fixups) Apply(backend *cxx.Object, a Application) *flow.Trace {
	hook := backend.Method("applyFixup")
	args := make([]flow.Values, len(hook.Params))
	for i, param := range hook.Params {
		switch t := f.Program.TypeOf(param.Var); {
		case t.Is("uint64_t"):
			args[i] = a.Value
		case t.Is("bool") && f.tellsResolved():
			args[i] = a.IsResolved
		case t.Is("bool"):
			args[i] = a.IsPCRelative
		}
	}
	return flow.Walk(f.Program, hook, flow.Options{Args: args, This: backend, Given: func(step *flow.Step) (flow.Values, bool) {
		switch {
		case a.IsPCRelative != nil && step.Calls("MCFixup::isPCRel"):
			return a.IsPCRelative, true
		case a.Offset != nil && step.Calls("MCFixup::getOffset"):
			return a.Offset, true
		case a.IsResolved.Has(flow.Bool(true).One()) && step.Calls("maybeAddReloc"): // so that the value stays known
			return flow.Number(0), true
		case a.Kind == nil:
			return nil, false
		}
		return ofFixup(a.Kind, step)
	}})
}

// tellsResolved reports whether the bool of LLVM's applyFixup is IsResolved. In LLVM 5 it is IsPCRel.
func (f *Fixups) tellsResolved() bool {
	declared := f.Program.Global("MCAsmBackend").Member("applyFixup").Function()
	return declared == nil || !slices.ContainsFunc(declared.Params, func(param cppscan.Param) bool { return param.Name == "IsPCRel" })
}

// IsData reports whether a value is the parameter of applyFixup that holds the bytes.
func IsData(v *flow.Value) bool {
	if v.Kind != flow.Opaque || v.From != nil || v.Node == nil || !v.Node.Is(cppscan.Parameter) {
		return false
	}
	t := v.Object.Type()
	return t.Is("MutableArrayRef") || t.Is("uint8_t", "char") && t.Pointers > 0
}

// Patch is what applyFixup does with a resolved fixup at offset 0.
type Patch struct {
	// Bytes holds the bits that it sets, by the index of their byte. It is nil if they are not known.
	Bytes map[int64]uint8
	// MayRefuse says that it reports an error or aborts, on some path.
	MayRefuse bool
}

// Patch runs applyFixup on a value.
func (f *Fixups) Patch(backend *cxx.Object, kind *Kind, isPCRelative bool, value int64) Patch {
	trace := f.Apply(backend, Application{flow.Of(kind.Object), flow.Number(value), flow.Bool(true), flow.Bool(isPCRelative), flow.Number(0)})
	patch, known := Patch{Bytes: map[int64]uint8{}, MayRefuse: !trace.Returns}, trace.Incomplete == nil
	for _, step := range trace.Steps {
		patch.MayRefuse = patch.MayRefuse || step.Aborts || step.Calls("reportError", "reportFatalError", "reportWarning")
		if step.Node.Kind != cppscan.Assign || step.Node.Child(0).Kind == cppscan.Name {
			// Any call that is given the bytes may write them.
			isWriter := step.Node.Kind == cppscan.Call && !step.Entered && step.Receiver == nil && !step.Calls("assert")
			known = known && (!isWriter || !slices.ContainsFunc(step.Args, func(arg flow.Values) bool { return arg.DependsOn(IsData) }))
			continue
		}
		target := step.Receiver.One().From
		if !step.Receiver.DependsOn(IsData) {
			continue
		}
		index, isFixed := int64(0), target != nil && target.Node.Kind == cppscan.Index && IsData(target.Receiver.One())
		if isFixed {
			index, isFixed = target.Arg(0).Int()
		}
		bits, isConstant := step.Arg(0).Int()
		switch {
		case step.Node.Text == "&=":
		case isFixed && isConstant && step.Node.Text == "|=" && step.When.IsSure():
			patch.Bytes[index] |= uint8(bits) //nolint:gosec // a byte is assigned
		default:
			known = false
		}
	}
	if !known {
		patch.Bytes = nil
	}
	return patch
}
