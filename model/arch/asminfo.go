package arch

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// AsmInfoClass returns the MCAsmInfo subclass that a bare triple gets, or nil if that is not clear.
func (a *Arch) AsmInfoClass() *cppscan.Class {
	c := code.Of(a.backend)
	classes := c.Leaves(append(c.Subclasses("MCAsmInfoELF"), c.Subclasses("MCAsmInfo")...))
	if len(classes) != 1 {
		return nil
	}
	return classes[0]
}

func (a *Arch) evaluateAsmInfo() []code.Outcome {
	class := a.AsmInfoClass()
	if class == nil {
		return nil
	}
	c := code.Of(a.backend)
	constructors := c.Constructors(class.Name)
	if len(constructors) != 1 {
		return nil
	}
	return a.Evaluator().Explore(func(path *code.Path) code.Value { return path.Run(c.Enter(constructors[0])) })
}

// AsmInfo returns the value that MCAsmInfo's constructor leaves in a field. Its place is invalid
// when it is LLVM's default.
func (a *Arch) AsmInfo(field string) code.Value {
	class := a.AsmInfoClass()
	if class == nil || a.isSetElsewhere(class, field) {
		return code.Value{}
	}
	return code.Agreed(a.asmInfo(), func(outcome code.Outcome) code.Value {
		if value, ok := outcome.Fields[field]; ok {
			return value
		}
		return asmInfoDefault(a.backend, field)
	})
}

// isSetElsewhere reports whether code other than the constructor could change a field.
func (a *Arch) isSetElsewhere(class *cppscan.Class, field string) bool {
	c := code.Of(a.backend)
	return c.Mentions("set"+field) || slices.ContainsFunc(c.FunctionsUsing(field), func(f *cppscan.Function) bool {
		return f.Owner() == class.Name && f.Name != class.Name
	})
}

// asmInfoDefault reads a field's initializer in MCAsmInfo.h.
func asmInfoDefault(b *model.Backend, field string) code.Value {
	if b.LLVM == nil {
		return code.Value{}
	}
	header, err := code.FindLLVMFile(b.LLVM, "include/llvm/MC/MCAsmInfo.h")
	if err != nil {
		return code.Value{}
	}
	for _, decl := range header.Named(field) {
		for _, variable := range decl.Variables() {
			value := code.Agreed(code.Evaluator{}.Explore(func(path *code.Path) code.Value {
				return path.Eval(code.Among(b.LLVM, header).Outside(header).At(variable.Child(0)))
			}), code.Returned)
			value.At = source.Span{}
			return value
		}
	}
	return code.Value{}
}

// ChecksExceptionModel reports whether this LLVM holds MCAsmInfo's exception model to Triple's.
func ChecksExceptionModel(b *model.Backend) bool {
	file, err := code.FindLLVMFile(b.LLVM, "lib/CodeGen/CodeGenTargetMachineImpl.cpp")
	return err == nil && file.Mentions("getDefaultExceptionHandling")
}

// UsesOnlyELF reports whether nothing in the backend is written for another object format.
func (a *Arch) UsesOnlyELF() bool {
	return !code.Of(a.backend).Mentions("MCAsmInfoDarwin", "MCAsmInfoCOFF", "MCAsmInfoMicrosoft", "MCAsmInfoGNUCOFF",
		"MCAsmInfoWasm", "MCAsmInfoXCOFF", "MCAsmInfoGOFF", "MCSPIRVObjectTargetWriter", "MCDXContainerTargetWriter")
}
