package arch

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// AsmInfoClass returns the MCAsmInfo subclass that a bare triple gets, or nil if that is not clear.
func (a *Arch) AsmInfoClass() *cxx.Object {
	classes := cxx.Leaves(cxx.Of(a.backend).Subclasses("MCAsmInfoELF", "MCAsmInfo"))
	if len(classes) > 1 {
		classes = slices.DeleteFunc(classes, func(class *cxx.Object) bool { return class.DerivesFrom(otherFormats...) })
	}
	if len(classes) != 1 {
		return nil
	}
	return classes[0]
}

func (a *Arch) traceAsmInfo() *flow.Trace {
	if class := a.AsmInfoClass(); class != nil && len(class.Methods(class.Name)) == 1 {
		return flow.Walk(cxx.Of(a.backend), class.Method(class.Name), flow.Options{Given: a.Given()})
	}
	return nil
}

// AsmInfo returns the value that MCAsmInfo's constructor leaves in a field. Its Span is invalid
// when it is LLVM's default.
func (a *Arch) AsmInfo(name string) *flow.Value {
	p, trace := cxx.Of(a.backend), a.asmInfo()
	if trace == nil || trace.Incomplete != nil || len(p.CallsOf("MCAsmInfo::set"+name)) > 0 {
		return &flow.Value{}
	}
	field := a.AsmInfoClass().Member(name)
	for use := range p.Uses(name) {
		isAssigned := use.Parent != nil && use.Parent.Kind == cppscan.Assign && use.Parent.Child(0) == use
		if class := p.ClassOf(use.Tree.Decl); isAssigned && a.AsmInfoClass().Inherits(class) && !trace.Entered(use.Tree.Decl.Function()) {
			return &flow.Value{}
		}
	}
	if values, ok := trace.Field(name); ok {
		return values.One()
	}
	if field.Var() == nil {
		return &flow.Value{}
	}
	value := *flow.Eval(p, field.Var().Child(0), flow.Options{}).One()
	value.Node = nil
	return &value
}

// otherFormats lists the base classes that are for another object format than ELF.
var otherFormats = []string{
	"MCAsmInfoDarwin", "MCAsmInfoCOFF", "MCAsmInfoMicrosoft", "MCAsmInfoGNUCOFF", "MCAsmInfoWasm", "MCAsmInfoXCOFF", "MCAsmInfoGOFF",
	"MCSPIRVObjectTargetWriter", "MCDXContainerTargetWriter",
}

// UsesOnlyELF reports whether nothing in the backend is written for another object format.
func (a *Arch) UsesOnlyELF() bool { return len(cxx.Of(a.backend).Subclasses(otherFormats...)) == 0 }
