package fixups

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
)

// Relocations is how the backend's ELF writer chooses relocations.
type Relocations struct {
	Hook *cppscan.Function // getRelocType
	// Refuses says that a kind with no case ends in an error, or in R_*_NONE. Otherwise a default
	// gives it a relocation, which may be the right one.
	Refuses bool
	// Diagnoses says that the error is one for the user, at a line of assembly, and no crash.
	Diagnoses bool

	files []*cppscan.File
}

// Relocations returns nil when the backend writes no ELF, or has several writers.
func (f *Fixups) Relocations() (*Relocations, error) {
	var hooks []*cppscan.Function
	for _, writer := range f.code.Subclasses("MCELFObjectTargetWriter") {
		hooks = append(hooks, f.code.Methods(writer.Name, "getRelocType")...)
	}
	if len(hooks) != 1 {
		return nil, nil
	}
	r := &Relocations{Hook: hooks[0], files: []*cppscan.File{hooks[0].File}}
	trace := f.code.Trace(r.Hook, nil)
	if trace.Incomplete != nil {
		return nil, trace.Incomplete
	}
	functions := []*cppscan.Function{r.Hook}
	for _, step := range trace.Steps {
		for _, frame := range step.Callees(nil) {
			if step.Kind == cppscan.Call && !slices.Contains(functions, frame.Function) {
				functions, r.files = append(functions, frame.Function), append(r.files, frame.Function.File)
			}
		}
	}
	for _, function := range functions {
		r.Diagnoses = r.Diagnoses || code.Says(function.Decl, "reportError")
		for dispatch := range function.Body().OfKind(cppscan.Switch) {
			if !isOverKinds(f.code.Enter(function).At(dispatch.Child(0))) {
				continue
			}
			refuses, ends := refusesRest(dispatch)
			if ends && !refuses {
				r.Refuses = false
				return r, nil
			}
			r.Refuses = r.Refuses || refuses
		}
	}
	return r, nil
}

// Covers reports whether the writer, or a file that it calls into, knows of a kind.
func (r *Relocations) Covers(kind string) bool {
	return slices.ContainsFunc(r.files, func(file *cppscan.File) bool { return file.Mentions(kind) && model.IsCppSource(file.Source.Path) })
}

func isOverKinds(subject code.Expr) bool {
	return slices.ContainsFunc(subject.Values(), func(value code.Expr) bool {
		for node := range value.OfKind(cppscan.Name) {
			if subject.Frame.At(node).ParamType().Base() == "MCFixup" && (value.Mentions("getKind") || value.Mentions("getTargetKind")) {
				return true
			}
		}
		return value.Kind == cppscan.Name && value.IsLocal() && strings.Contains(value.Ident(), "Kind")
	})
}

// refusesRest follows a switch's default, and then what comes after the switch, to the first ending.
func refusesRest(dispatch *cppscan.Node) (refuses, ends bool) {
	var rest []*cppscan.Node
	for _, arm := range dispatch.Arms() {
		if arm.Default != nil {
			rest = arm.Statements
		}
	}
	if siblings := dispatch.Parent.Children; dispatch.Parent.Kind == cppscan.Block {
		rest = slices.Concat(rest, siblings[slices.Index(siblings, dispatch)+1:])
	}
	for _, statement := range rest {
		if statement.Kind == cppscan.Switch || statement.Kind == cppscan.If {
			return false, false
		}
		for node := range statement.All() {
			if code.IsAbort(node) || node.Kind == cppscan.Call && strings.HasPrefix(node.Ident(), "report") {
				return true, true
			}
			if value := node.Child(0); node.Kind == cppscan.Return {
				return value.Text == "0" || strings.HasSuffix(value.Ident(), "_NONE"), true
			}
		}
	}
	return false, false
}
