package units

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Definitions is what the functions of a source that no library lists say of its place in the build.
type Definitions struct {
	// Needed is a function that the compiled code or LLVM calls, and that only this file defines.
	Needed string
	// CopyOf is a compiled source that defines one of the same functions, so that the two cannot be linked together.
	CopyOf string
}

// DefinitionsOf compares the functions of an unlisted source with those of the other sources.
func DefinitionsOf(b *model.Backend, path string) Definitions {
	var found Definitions
	program := cxx.Of(b)
	file := program.File(path)
	if file == nil {
		return found
	}
	for _, decl := range file.Decls {
		if !IsOutOfLine(decl) || file.IsConditional(decl.Span) || decl.Function() == nil {
			continue
		}
		rivals := slices.DeleteFunc(program.Definitions(decl.Name), func(other *cppscan.Function) bool {
			return other.File == file || !IsOutOfLine(other.Decl) || program.ScopeOf(other.Decl) != program.ScopeOf(decl) ||
				!program.SameParams(other, decl.Function())
		})
		if len(rivals) > 0 && program.Compiled(rivals[0].File) != build.No {
			return Definitions{CopyOf: rivals[0].File.Source.Path}
		}
		if len(rivals) == 0 && found.Needed == "" && isCalled(b, decl) {
			found.Needed = decl.Name
		}
	}
	return found
}

// isCalled reports whether LLVM, or a source that is compiled, refers to a function.
func isCalled(b *model.Backend, decl *cppscan.Decl) bool {
	program := cxx.Of(b)
	if class := program.ClassOf(decl); class != nil && (decl.Name == class.Name || program.Declaration(decl.Function()).IsVirtual()) {
		return program.Compiled(class.Decl.File) == build.Yes && flow.GraphOf(b).IsCreated(class)
	}
	for use := range program.Uses(decl.Name) {
		defines := func(o *cxx.Object) bool { return slices.Contains(o.Definitions(), decl.Function()) }
		if program.IsCompiled(use.Span) && slices.ContainsFunc(program.ObjectsOf(use), defines) {
			return true
		}
	}
	return slices.ContainsFunc([]string{"TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser", "Disassembler"},
		func(part string) bool { return decl.Name == "LLVMInitialize"+b.Name+part })
}

// IsOutOfLine reports whether decl defines a function for the linker.
func IsOutOfLine(decl *cppscan.Decl) bool {
	return decl.Kind == cppscan.FunctionDecl && (decl.BodySpan.Valid() || decl.Is(cppscan.Defaulted)) && decl.Parent == nil &&
		!decl.Anonymous && !decl.Is(cppscan.Inline|cppscan.Static|cppscan.Template)
}
