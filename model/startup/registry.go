package startup

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Registration is what follows "Register" in the name of a TargetRegistry function.
type Registration string

// The registrations that rules ask about.
const (
	TargetItself       Registration = "Target"
	TargetMachine      Registration = "TargetMachine"
	MCRegInfo          Registration = "MCRegInfo"
	MCInstrInfo        Registration = "MCInstrInfo"
	MCSubtargetInfo    Registration = "MCSubtargetInfo"
	MCAsmInfo          Registration = "MCAsmInfo"
	MCInstPrinter      Registration = "MCInstPrinter"
	MCCodeEmitter      Registration = "MCCodeEmitter"
	MCAsmBackend       Registration = "MCAsmBackend"
	AsmPrinterPass     Registration = "AsmPrinter"
	MCAsmParser        Registration = "MCAsmParser"
	MCDisassembler     Registration = "MCDisassembler"
	NullTargetStreamer Registration = "NullTargetStreamer"
)

// Function returns the name of the TargetRegistry function.
func (r Registration) Function() string { return "Register" + string(r) }

// spellings adds the RAII form that takes a function.
func (r Registration) spellings() []string { return []string{r.Function(), r.Function() + "Fn"} }

// Entry is one registration, as an initializer reaches it.
type Entry struct {
	What Registration
	// Object names the Target: the function that returns it, or the variable. It is "" when unknown.
	Object string
	// Class is the one that an RAII form registers; nil for a factory.
	Class *cxx.Object
	Span  source.Span
}

// TargetObject is one llvm::Target that the backend registers.
type TargetObject struct {
	Entry
	Name     string // for -march; "" when it is no literal
	NameSpan source.Span
	Arch     cppscan.Spelling // as written; "" when it has none
}

// Registry is all that the initializers register.
type Registry struct {
	Targets []TargetObject
	Entries []Entry

	program    *cxx.Program
	reached    map[*cppscan.Decl]bool
	incomplete error
}

// RegistryOf follows the backend's initializers, misnamed ones too.
func RegistryOf(b *model.Backend) *Registry {
	registry, _ := traceRegistry(b)
	return registry
}

var traceRegistry = model.PerBackend(func(b *model.Backend) (*Registry, error) {
	r := &Registry{program: cxx.Of(b), reached: map[*cppscan.Decl]bool{}}
	for _, initializer := range Initializers(b) {
		if initializer.Function == nil {
			continue
		}
		trace := flow.Walk(r.program, initializer.Function, flow.Options{})
		r.incomplete = cmp.Or(r.incomplete, trace.Incomplete)
		for _, step := range trace.Steps {
			r.reached[step.Node.Tree.Decl] = true
			if what := registrationOf(step); what != "" {
				r.record(what, step)
			}
		}
	}
	return r, nil
})

// registrationOf returns what a call of TargetRegistry or one of its RAII forms registers, or "".
func registrationOf(step *flow.Step) Registration {
	name := step.Node.Ident()
	if t := step.Frame.Program.Constructs(step.Node); t != nil && !t.Object.IsOwn() {
		name = t.Name
	} else if !step.Calls(name) {
		return ""
	}
	what, ok := strings.CutPrefix(name, "Register")
	if !ok {
		return ""
	}
	return Registration(strings.TrimSuffix(what, "Fn"))
}

func (r *Registry) record(what Registration, step *flow.Step) {
	form := r.program.Constructs(step.Node)
	entry := Entry{What: what, Class: form.Arg(0).Class(), Span: step.Node.Span.FirstLine()}
	for _, value := range step.Arg(0) {
		entry.Object = objectName(value)
		if r.Entries = append(r.Entries, entry); what != TargetItself {
			continue
		}
		target := TargetObject{Entry: entry}
		if form != nil && len(form.Written) > 0 && form.Written[0].Base() != "UnknownArch" && form.Written[0].Scope() != "" {
			target.Arch = form.Written[0]
		}
		if matched := archesMatched(step); len(matched) == 1 {
			target.Arch = matched[0]
		}
		if name := step.Arg(1).One(); name.Kind == flow.String {
			target.Name, target.NameSpan = name.Text, name.Span()
		}
		r.Targets = append(r.Targets, target)
	}
}

// archesMatched reads the lambda that the function form of RegisterTarget takes.
func archesMatched(registration *flow.Step) []cppscan.Spelling {
	var arches []cppscan.Spelling
	for _, arg := range registration.Args {
		if arg.One().Kind != flow.Lambda {
			continue
		}
		for name := range arg[0].Node.OfKind(cppscan.Name) {
			if name.Parent.Text == "==" && name.Text.Scope() == "Triple" {
				arches = append(arches, name.Text)
			}
		}
	}
	return arches
}

// objectName names the variable that holds a Target by itself, or by the getter in which it is static.
func objectName(target *flow.Value) string {
	switch o := target.Object; {
	case o != nil && o.Kind == cxx.Local && o.Node.Is(cppscan.Persistent):
		return o.Node.Tree.Decl.Name
	case o != nil && o.Kind == cxx.Local:
		return ""
	case target.Text == "" && target.From != nil && len(target.From.Args) == 0 && target.From.Receiver == nil:
		return target.From.Node.Ident() // a getter that is not defined
	}
	return target.Text
}

// Find returns the registration of a kind for a Target object; "" stands for any object.
func (r *Registry) Find(what Registration, object string) (Entry, bool) {
	i := slices.IndexFunc(r.Entries, func(e Entry) bool {
		return e.What == what && (object == "" || e.Object == "" || e.Object == object)
	})
	if i < 0 {
		return Entry{}, false
	}
	return r.Entries[i], true
}

// Has reports whether a kind is registered for any Target object.
func (r *Registry) Has(what Registration) bool {
	_, ok := r.Find(what, "")
	return ok
}

// MayHide returns an unknown if the registration could happen where the initializers were not followed.
func (r *Registry) MayHide(what Registration) error {
	if r.incomplete != nil {
		return r.incomplete
	}
	for _, spelling := range what.spellings() {
		if err := r.program.MayHide(spelling); err != nil && !r.Has(what) {
			return err
		}
		for _, file := range r.program.Files {
			for use := range file.Uses(spelling) {
				if decl := file.DeclAt(use); decl != nil && decl.Kind != cppscan.AliasDecl && !r.reached[decl] && r.mayRun(decl) {
					return r.program.Unclear(use, spelling+" is not reached from an initializer, and may run some other way")
				}
			}
		}
	}
	return nil
}

// mayRun reports whether anything leads to a declaration but free functions that nothing calls.
func (r *Registry) mayRun(decl *cppscan.Decl) bool {
	for user := range flow.GraphOf(r.program.Backend).Leading(decl) {
		if r.reached[user] || !user.BodySpan.Valid() || user.Owner() != "" || slices.Contains(user.Attributes(), "__attribute__") {
			return true
		}
	}
	return false
}
