package units

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/code"
)

// Definitions is what the functions of a source that no library lists say of its place in the build.
type Definitions struct {
	// Needed is a function that the compiled code declares, or that LLVM calls, and that only this file defines.
	Needed string
	// CopyOf is another source that defines one of the same functions, so that the two cannot be linked together.
	CopyOf string
}

// DefinitionsOf compares the functions of an unlisted source with those of the other sources.
func DefinitionsOf(b *model.Backend, path string) Definitions {
	var found Definitions
	c, built := code.Of(b), build.Of(b)
	file := c.File(path)
	if file == nil {
		return found
	}
	for _, decl := range file.Decls {
		if !IsOutOfLine(decl) || file.IsConditional(decl.Span) {
			continue
		}
		declared, definedElsewhere := strings.HasPrefix(decl.Name, "LLVMInitialize"+b.Name), false
		for _, other := range c.Named(decl.Name) {
			otherPath := other.File.Source.Path
			switch {
			case other.File == file || other.Kind != cppscan.FunctionDecl || ownerOf(other) != ownerOf(decl) || built.IsInCopy(otherPath):
			case !IsOutOfLine(other):
				declared = declared || !other.BodySpan.Valid() && isUsed(b, decl)
			case other.Shape() == decl.Shape():
				definedElsewhere = true
				if compiled, _ := built.Compiled(otherPath); compiled != build.No {
					return Definitions{CopyOf: otherPath}
				}
			}
		}
		if declared && !definedElsewhere && found.Needed == "" {
			found.Needed = decl.Name
		}
	}
	return found
}

// ownerOf returns the class of a method, or "".
func ownerOf(decl *cppscan.Decl) string {
	if decl.Owner() == "llvm" {
		return ""
	}
	return decl.Owner()
}

// isUsed reports whether a compiled source names a function, or the class of a method.
func isUsed(b *model.Backend, decl *cppscan.Decl) bool {
	name := decl.Name
	if ownerOf(decl) != "" {
		name = decl.Owner()
	}
	return slices.ContainsFunc(code.Of(b).Files, func(file *cppscan.File) bool {
		compiled, _ := build.Of(b).Compiled(file.Source.Path)
		return (compiled == build.Yes || ownerOf(decl) != "" && model.IsCppHeader(file.Source.Path) && len(file.Classes(name)) == 0) && file.Mentions(name)
	})
}

// IsOutOfLine reports whether decl defines a function for the linker.
func IsOutOfLine(decl *cppscan.Decl) bool {
	return decl.Kind == cppscan.FunctionDecl && (decl.BodySpan.Valid() || decl.Is(cppscan.Defaulted)) && decl.Parent == nil &&
		!decl.Anonymous && !decl.Is(cppscan.Inline|cppscan.Static|cppscan.Template)
}
