package cxx

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
)

// Likeness is the outcome of comparing two types or signatures. Greater is more alike.
type Likeness int

// The three outcomes.
const (
	Different Likeness = iota
	Undecided
	Same
)

// narrowIntegers holds the aliases of the standard library that are the same on every host of LLVM.
var narrowIntegers = map[string]string{
	"uint8_t": "unsigned char", "int8_t": "signed char", "uint16_t": "unsigned short", "int16_t": "short",
	"uint32_t": "unsigned", "int32_t": "int",
}

// wideIntegers holds the types of which, depending on the host, any two of one sign may be the same.
var wideIntegers = map[string]string{
	"uint64_t": "uint64_t", "size_t": "uint64_t", "uintptr_t": "uint64_t", "unsigned long": "uint64_t", "unsigned long long": "uint64_t",
	"int64_t": "int64_t", "ssize_t": "int64_t", "ptrdiff_t": "int64_t", "intptr_t": "int64_t", "long": "int64_t", "long long": "int64_t",
}

// IsStandardClass reports whether t is one of the usual classes, and no alias, of namespace std.
func (t *Type) IsStandardClass() bool {
	return t != nil && t.Object == nil && (isStandardSequence(t) ||
		t.Is("std::optional", "std::unique_ptr", "std::shared_ptr", "std::pair", "std::tuple", "std::function", "std::string", "std::map") ||
		t.Is("std::string_view"))
}

// IsKnown reports whether the named type is surely no alias of another.
func (t *Type) IsKnown() bool {
	return t != nil && (t.Object != nil && (t.Object.Kind == Class || t.Object.Kind == Enum) || t.IsStandardClass() ||
		(&Type{Object: t.Object, Name: t.Name}).IsScalar())
}

// compareTypes takes equal names for equal types, whatever qualifies them.
func compareTypes(a, b *Type, isArgument bool) Likeness {
	if a == nil || b == nil {
		return Undecided
	}
	if name := func(t *Type) string { return cmp.Or(narrowIntegers[t.Name], wideIntegers[t.Name], t.Name) }; name(a) != name(b) {
		if a.IsKnown() && b.IsKnown() {
			return Different
		}
		return Undecided
	}
	if a.Pointers != b.Pointers || a.Ref != b.Ref || a.Const != b.Const && (isArgument || a.Pointers > 0 || a.Ref) {
		return Different
	}
	result := Same
	if len(a.Args) != len(b.Args) {
		result = Undecided // the rest may be defaults
	}
	for i := range min(len(a.Args), len(b.Args)) {
		result = min(result, compareTypes(a.Args[i], b.Args[i], true))
	}
	return result
}

// CompareTypes compares the types of two parameters or results, each as it reads in its own declaration.
func (p *Program) CompareTypes(a cppscan.Spelling, inA *cppscan.Decl, b cppscan.Spelling, inB *cppscan.Decl) Likeness {
	if a == b {
		return Same
	}
	return compareTypes(p.TypeNamed(a, inA), p.TypeNamed(b, inB), false)
}

// CompareSignatures compares the parameters and the constness of two functions. One that does not parse is nil.
func (p *Program) CompareSignatures(f, g *cppscan.Function) Likeness {
	if f == nil || g == nil {
		return Undecided
	}
	result := Same
	if len(f.Params) != len(g.Params) || f.Const != g.Const || f.Variadic != g.Variadic {
		result = Different
	}
	for i := 0; i < len(f.Params) && result != Different; i++ {
		result = min(result, p.CompareTypes(f.Params[i].Type, f.Decl, g.Params[i].Type, g.Decl))
	}
	if result == Different && (p.hasMacroParams(f) || p.hasMacroParams(g)) {
		return Undecided
	}
	return result
}

func (p *Program) hasMacroParams(f *cppscan.Function) bool {
	return f.Signature.Valid() && cppscan.HasDirective(f.Signature) ||
		slices.ContainsFunc(f.Params, func(param cppscan.Param) bool { return param.Name == "" && p.IsMacro(param.Type.Base(), f.File) })
}

// Match returns the candidate that has the parameters and the constness of a function, or else the first that may have.
func (p *Program) Match(function *cppscan.Decl, candidates []*cppscan.Decl) (*cppscan.Decl, Likeness) {
	var best *cppscan.Decl
	bestLikeness := Different
	for i := 0; i < len(candidates) && bestLikeness != Same; i++ {
		if likeness := p.CompareSignatures(function.Function(), candidates[i].Function()); likeness > bestLikeness {
			best, bestLikeness = candidates[i], likeness
		}
	}
	return best, bestLikeness
}

// OwnMembers returns the declarations of name in a class itself. The class's name gives its constructors.
func (o *Object) OwnMembers(name string) []*cppscan.Decl {
	if o == nil {
		return nil
	}
	if name == o.Name {
		name = constructorKey
	}
	return o.ownMembers()[name]
}

// IsForward reports whether o is a class of which no definition was read.
func (o *Object) IsForward() bool { return o != nil && o.isForward() && !o.isSpecialized() }

// UnknownAncestor returns an unknown if a class may have an ancestor that its Lineage lacks, or gets wrong.
func (o *Object) UnknownAncestor() error {
	for _, t := range o.Lineage() {
		switch class := t.Class(); {
		case class == nil && strings.HasPrefix(t.Name, "std::"):
		case class == nil || class.isForward():
			if _, err := o.program.Backend.NeedLLVM(); err != nil {
				return err
			}
			return model.Unknownf("the base class %s of %s was not found", t.Name, o.Name)
		case class.Decl == nil:
		case class.Decl.File.Damage != nil:
			return model.Unreadable(class.Decl.File.Damage.Span, class.Decl.File.Damage.What)
		case class.Decl.HasBases() && class.Decl.Broken():
			return model.Unknownf("the bases of %s do not parse", class.Name)
		case class.isSpecialized():
			return model.Unknownf("the template %s has specializations", class.Name)
		}
	}
	return nil
}

func (o *Object) isSpecialized() bool {
	return o != nil && o.Decl != nil && (o.Decl.Is(cppscan.Specialization) || o.Decl.Is(cppscan.Template) &&
		slices.ContainsFunc(o.program.declared[o.Name], func(other *cppscan.Decl) bool { return other.Is(cppscan.Specialization) }))
}
