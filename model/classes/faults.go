package classes

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// Found is the faults of one kind, and the reasons why some checks had no answer.
type Found[T any] struct {
	Faults    []T
	Unchecked []error
}

func (f *Found[T]) add(fault T)    { f.Faults = append(f.Faults, fault) }
func (f *Found[T]) skip(why error) { f.Unchecked = append(f.Unchecked, why) }

// Faults is what is wrong with the classes in a backend's compiled code. Each mistake is in one
// list only: a pure virtual that is unimplemented because its override fails is a failed override.
type Faults struct {
	FailedOverrides Found[Drift]
	SilentDrifts    Found[Drift]
	Abstract        Found[Abstract]
	BaseCalls       Found[BaseCall]
	Undefined       Found[Undefined]
	Strays          Found[Stray]
}

// checker looks for faults, in an order that lets each step leave out what an earlier one explains.
type checker struct {
	hierarchy
	Faults
	// definitions maps a member's declaration to an out-of-line definition that is, or may be, its own.
	definitions map[*cppscan.Decl]*cppscan.Decl
}

// Check returns the faults of a backend's classes. With no LLVM, most are unchecked.
func Check(b *model.Backend) *Faults {
	faults, _ := check(b)
	return faults
}

var check = model.PerBackend(func(b *model.Backend) (*Faults, error) {
	reach, _ := headers.ReachOf(b)
	k := &checker{definitions: map[*cppscan.Decl]*cppscan.Decl{}, hierarchy: hierarchy{
		backend: b, code: code.Of(b), includes: headers.Of(b), reach: reach,
		classes: map[*cppscan.Decl]*class{}, shapes: map[*cppscan.Decl]string{},
	}}
	var own []*class
	for _, file := range k.includes.Files() {
		for _, decl := range file.Decls {
			switch {
			case decl.Kind != cppscan.ClassDecl || decl.Name == "" || !k.includes.Compiled(decl.NameSpan):
			case file.Damage != nil:
				k.skipAll(k.code.Unclear(file.Damage.Span, file.Damage.What))
			default:
				own = append(own, k.classOf(decl))
			}
		}
	}
	for _, c := range own {
		k.checkOverrides(c)
	}
	for _, file := range slices.Concat(k.code.Files, k.code.Fragments) {
		for _, decl := range file.Decls {
			if decl.Parent == nil && decl.Qualifier != "" && decl.Kind == cppscan.FunctionDecl {
				k.placeDefinition(decl)
			}
		}
	}
	for _, c := range own {
		k.checkPureVirtuals(c)
		k.checkConstructors(c)
		k.checkDefinitions(c)
	}
	k.keepRealDrifts()
	return &k.Faults, nil
})

func (f *Faults) skipAll(why error) {
	f.FailedOverrides.skip(why)
	f.SilentDrifts.skip(why)
	f.Abstract.skip(why)
	f.BaseCalls.skip(why)
	f.Undefined.skip(why)
	f.Strays.skip(why)
}

// isShared reports whether other files may see a declaration.
func (h *hierarchy) isShared(decl *cppscan.Decl) bool {
	return !model.IsCppSource(decl.File.Source.Path)
}
