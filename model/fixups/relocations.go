package fixups

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// RelocationHooks returns the getRelocType of each of the backend's ELF writers.
func (f *Fixups) RelocationHooks() []*cppscan.Function {
	var hooks []*cppscan.Function
	for _, writer := range cxx.Leaves(f.Program.Subclasses("MCELFObjectTargetWriter")) {
		if hook := writer.Method("getRelocType"); hook != nil && !slices.Contains(hooks, hook) {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// PicksRelocations reports whether a function is a getRelocType, or a helper to which one leaves every fixup.
func (f *Fixups) PicksRelocations(decl *cppscan.Decl) bool {
	return decl.Name == "getRelocType" || f.pickers()[decl]
}

func (f *Fixups) findPickers() map[*cppscan.Decl]bool {
	pickers := map[*cppscan.Decl]bool{}
	isSure := func(call *flow.Step, _ *cppscan.Function) bool { return call.When.IsSure() }
	for _, hook := range f.RelocationHooks() {
		for _, exit := range flow.Walk(f.Program, hook, flow.Options{EnterAt: isSure}).Exits() {
			pickers[exit.Node.Tree.Decl] = true
		}
	}
	return pickers
}

// Relocation is what getRelocType does with one kind of fixup.
type Relocation struct {
	// Exists says that some path returns a relocation.
	Exists bool
	// IsDiagnosed says that some path ends in an error for the user, at a line of assembly, and not in a crash.
	IsDiagnosed bool
}

// Relocation asks a getRelocType about a kind. isPCRelative may be nil.
func (f *Fixups) Relocation(hook *cppscan.Function, kind, isPCRelative flow.Values) (Relocation, error) {
	args := make([]flow.Values, len(hook.Params))
	for i, param := range hook.Params {
		if f.Program.TypeOf(param.Var).Is("bool") {
			args[i] = isPCRelative
		}
	}
	walk := func(kind flow.Values) *flow.Trace {
		return flow.Walk(f.Program, hook, flow.Options{Args: args,
			Given: func(step *flow.Step) (flow.Values, bool) { return ofFixup(kind, step) }})
	}
	trace, forData := walk(kind), flow.Values(nil)
	if word := f.Program.Global("FK_Data_4"); word != nil && kind.One().Object.IsOwn() {
		forData = specialForData(walk(flow.Of(word)))
	}
	exists := trace.Returns && slices.ContainsFunc(trace.Result, func(v *flow.Value) bool {
		if slices.ContainsFunc(forData, func(special *flow.Value) bool { return special.Node == v.Node }) {
			return false
		}
		number, isNumber := flow.Values{v}.Int()
		// ELF.h takes its relocations from a .def file, so their numbers may not be known. Each machine's first is R_*_NONE.
		return isNumber && number != 0 || !isNumber && (v.Kind != flow.Symbol || !strings.HasSuffix(v.Text, "_NONE"))
	})
	isDiagnosed := trace.First("reportError") != nil
	// A case of its own that answers with R_*_NONE, and no error, means to.
	isMeant := !isDiagnosed && slices.ContainsFunc(trace.Steps, func(step *flow.Step) bool {
		return step.Node.Kind == cppscan.Return && isInCase(step.Node, kind.One().Text)
	})
	return Relocation{exists || isMeant, isDiagnosed}, trace.Incomplete
}

// specialForData returns the results that a specifier picks whatever the kind, and that the case of FK_Data_4 gives too.
// They are for directives such as `.word %disp32(x)`, and serve no instruction.
func specialForData(trace *flow.Trace) (special flow.Values) {
	ofCase := map[*flow.Frame]flow.Values{}
	for _, step := range slices.Backward(trace.Steps) {
		switch result := step.Arg(0).One(); {
		case step.Node.Kind != cppscan.Return:
		case isInCase(step.Node, "FK_Data_4"):
			ofCase[step.Frame] = append(ofCase[step.Frame], step.Arg(0)...)
		case !step.When.IsSure() && ofCase[step.Frame].Has(result):
			special = append(special, result)
		}
	}
	return special
}

// isInCase reports whether a statement stands directly under the label of a kind, and not under the default too.
func isInCase(statement *cppscan.Node, kind string) bool {
	within := statement.Enclosing(cppscan.Switch)
	return within != nil && slices.ContainsFunc(within.Arms(), func(arm cppscan.Arm) bool {
		return arm.Default == nil && slices.Contains(arm.Statements, statement) &&
			slices.ContainsFunc(arm.Cases, func(label *cppscan.Node) bool { return label.Mentions(kind) })
	})
}
