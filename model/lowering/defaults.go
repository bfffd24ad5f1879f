package lowering

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

func settersOf(b *model.Backend) *setterCalls {
	calls, _ := findSettersOnce(b)
	return calls
}

var findSettersOnce = model.PerBackend(func(b *model.Backend) (*setterCalls, error) { return findSetters(cxx.Of(b), flow.GraphOf(b)), nil })

// ExpandedByDefault lists the scalar operations that LLVM 22 makes Expand before a backend's
// constructor runs. It serves an installation, which has no source to read.
var ExpandedByDefault = []string{
	"SMIN", "SMAX", "UMIN", "UMAX", "ABS", "FSHL", "FSHR", "SADDO", "SSUBO", "UADDO", "USUBO", "SMULO", "UMULO", "UADDO_CARRY", "USUBO_CARRY",
	"SADDO_CARRY", "SETCCCARRY", "ADDC", "ADDE", "SUBC", "SUBE", "CTLZ_ZERO_UNDEF", "CTTZ_ZERO_UNDEF", "BITREVERSE", "FMINNUM", "FMAXNUM",
	"FMINNUM_IEEE", "FFLOOR", "FCEIL", "FTRUNC", "FRINT", "FROUND", "FNEARBYINT", "FLOG", "FEXP", "ConstantFP", "TRAP", "DEBUGTRAP",
	"PREFETCH",
}

// defaults is what TargetLoweringBase sets up.
type defaults struct {
	actions *Actions // nil without the source
	// maxAtomicBits is negative if it is not known.
	maxAtomicBits int64
	program       *cxx.Program
}

func (d *defaults) action(key Key) Action {
	if d.actions != nil {
		if settings, _ := d.actions.Deciding(key); len(settings) > 0 {
			return settings[0].Action
		}
	}
	// An operation that this LLVM does not have yet is as good as Expand.
	if key.Table == Operations && slices.Contains(ExpandedByDefault, key.Op) &&
		(d.actions == nil || d.program.Global(cppscan.Spelling("ISD::"+key.Op)) == nil) {
		return Expand
	}
	return Legal
}

// defaultsOf reads LLVM's source among the backend's own headers, which declare all that it needs.
func defaultsOf(b *model.Backend) *defaults {
	d := &defaults{maxAtomicBits: -1, program: cxx.Of(b)}
	if b.LLVM == nil {
		return d
	}
	text, err := b.FS.Read(b.LLVM.Path("lib/CodeGen/TargetLoweringBase.cpp"))
	if err != nil {
		return d
	}
	file := d.program.Scan(text.Text)
	for _, function := range file.Functions("initActions") {
		// The walk is incomplete only by the .def files of strict and predicated operations.
		d.actions = newActions()
		flow.Walk(d.program, function, flow.Options{Given: firstOf(d.actions.recorder(true), givenTypes("")), Enter: enterNone})
	}
	for _, constructor := range file.Functions("TargetLoweringBase") {
		for assign := range d.program.Body(constructor).OfKind(cppscan.Assign) {
			if bits, ok := assign.Child(1).Int(); ok && assign.Child(0).Ident() == "MaxAtomicSizeInBitsSupported" {
				d.maxAtomicBits = bits
			}
		}
	}
	return d
}

func enterNone(*cppscan.Function) bool { return false }
