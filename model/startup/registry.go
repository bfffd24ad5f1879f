package startup

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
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
	AsmTargetStreamer  Registration = "AsmTargetStreamer"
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
	// With is the class or the factory that is registered.
	With string
	Span source.Span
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

	code       *code.Code
	reached    map[*cppscan.Decl]bool
	incomplete error
}

// RegistryOf follows the backend's initializers, misnamed ones too.
func RegistryOf(b *model.Backend) *Registry {
	registry, _ := traceRegistry(b)
	return registry
}

var traceRegistry = model.PerBackend(func(b *model.Backend) (*Registry, error) {
	c := code.Of(b)
	r := &Registry{code: c, reached: map[*cppscan.Decl]bool{}}
	// Most of what the Target initializer calls is initialize...Pass, which registers none of this.
	enter := func(f *cppscan.Function) bool { return !strings.HasSuffix(f.Name, "Pass") }
	for _, initializer := range Initializers(b) {
		if initializer.Function == nil {
			continue
		}
		trace := c.Trace(initializer.Function, enter)
		if r.incomplete == nil {
			r.incomplete = trace.Incomplete
		}
		for _, step := range trace.Steps {
			r.record(step)
		}
	}
	return r, nil
})

func (r *Registry) record(step code.Expr) {
	written := step.Type
	if step.Kind == cppscan.Call {
		written = step.Child(0).Text
	}
	what, ok := strings.CutPrefix(written.Base(), "Register")
	if !ok || len(r.code.Definitions(written.Base())) > 0 {
		return
	}
	r.reached[step.Frame.Function.Decl] = true
	entry := Entry{What: Registration(strings.TrimSuffix(what, "Fn")), With: step.Arg(1).Ident(), Span: firstLine(step.Span)}
	var template cppscan.Spelling
	if args := written.Args(); len(args) > 0 {
		template, entry.With = args[0], args[0].Base()
	}
	for _, value := range step.Arg(0).Values() {
		entry.Object = objectName(value, 0)
		r.Entries = append(r.Entries, entry)
		if entry.What != TargetItself {
			continue
		}
		target := TargetObject{Entry: entry}
		if template.Base() != "UnknownArch" && template.Scope() != "" {
			target.Arch = template
		}
		if matched := archesMatched(step); len(matched) == 1 {
			target.Arch = matched[0]
		}
		if names := step.Arg(1).Values(); len(names) == 1 && names[0].Kind == cppscan.String {
			target.Name, target.NameSpan = string(names[0].Text), names[0].Span
		}
		r.Targets = append(r.Targets, target)
	}
}

// archesMatched reads the lambda that the function form of RegisterTarget takes.
func archesMatched(registration code.Expr) []cppscan.Spelling {
	var arches []cppscan.Spelling
	for comparison := range registration.OfKind(cppscan.Binary) {
		for _, side := range comparison.Children {
			if comparison.Text == "==" && side.Kind == cppscan.Name && side.Text.Scope() == "Triple" {
				arches = append(arches, side.Text)
			}
		}
	}
	return arches
}

// objectName follows getters to the variable that holds a Target, so that both ways to name it agree.
func objectName(value code.Expr, depth int) string {
	const maxGetters = 4
	switch {
	case value.Kind == cppscan.Call && len(value.Args()) == 0 && value.Child(0).Kind == cppscan.Name:
		frames := value.Callees(nil)
		if len(frames) != 1 || depth == maxGetters {
			return value.Ident()
		}
		if returned := frames[0].Returns(); len(returned) == 1 && !returned[0].IsLocal() {
			return objectName(returned[0], depth+1)
		}
		return value.Ident()
	case value.Kind == cppscan.Name && !value.IsLocal():
		return value.Ident()
	}
	return ""
}

func firstLine(span source.Span) source.Span {
	line, _, _ := strings.Cut(span.Text(), "\n")
	span.End = span.Start + len(strings.TrimSuffix(line, "\r"))
	return span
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
		if err := r.code.MayHideIn(spelling); err != nil && !r.Has(what) {
			return err
		}
		for file, use := range r.code.Uses(spelling) {
			decl := file.DeclAt(use)
			if decl == nil && len(r.Entries) > 0 && file.MacroAt(use) != nil && r.Has(what) {
				continue
			}
			if decl == nil || !r.reached[decl] && (!decl.BodySpan.Valid() || decl.Owner() != "" || r.isUsed(decl)) {
				return r.code.Unclear(use, spelling+" is not reached from an initializer, and may run some other way")
			}
		}
	}
	return nil
}

// isUsed reports whether anything but its declarations names a function, or something outside may call it.
func (r *Registry) isUsed(function *cppscan.Decl) bool {
	uses := 0
	for range r.code.Uses(function.Name) {
		uses++
	}
	return uses > len(r.code.Named(function.Name)) || slices.Contains(function.Attributes(), "__attribute__")
}
