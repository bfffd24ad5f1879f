package cxx

import (
	"slices"
	"strings"

	"backendlint/cppscan"
)

// Reference is one identifier of a spelling, with what it was found to mean.
type Reference struct {
	Name      string
	Qualifier string  // the identifier before its ::, or ""
	Scope     *Object // in which it was looked up; nil if it is unqualified
	Objects   []*Object
}

// EachReference visits the identifiers of a name or a type, template arguments included. It stops at a
// scope whose members are not known. The spelling stands in a declaration, and at a node unless that is nil.
func (p *Program) EachReference(spelling cppscan.Spelling, in *cppscan.Decl, node *cppscan.Node, visit func(Reference)) {
	at := place{decl: in, node: node, lexical: node == nil && spelling == in.Scope && in.Kind != cppscan.UsingDecl}
	for _, ref := range p.resolver().vicinityOf(at).references.get(string(spelling), func() (refs []Reference) {
		p.resolver().eachReference(spelling, at, func(ref Reference) { refs = append(refs, ref) })
		return refs
	}) {
		visit(ref)
	}
}

func (r resolver) eachReference(spelling cppscan.Spelling, at place, visit func(Reference)) {
	name, ok := spelling.Split()
	if !ok {
		return
	}
	for _, part := range name.Path {
		for _, arg := range part.Args {
			r.eachReference(arg, place{decl: at.decl, node: at.node}, visit)
		}
	}
	for i, part := range name.Path {
		word, _, _ := strings.Cut(part.Name, " ")
		if part.Name == "std" || part.Name == "auto" || part.Name == "operator" || cppscan.IsBuiltinType(word) || isStandardInteger(word) ||
			isLiteralName(cppscan.Spelling(word)) || !cppscan.Spelling(part.Name).IsIdentifier() {
			return
		}
		ref, want := Reference{Name: part.Name}, anything
		if i < len(name.Path)-1 {
			want = onlyTypes
		}
		scope := &Type{Object: r.namespaces[""]}
		if i > 0 {
			scope, ref.Qualifier = r.named(cppscan.TypeName{Path: name.Path[:i], Global: name.Global}, at), name.Path[i-1].Name
		}
		switch {
		case i == 0 && !name.Global:
			ref.Objects = r.unqualified(part.Name, at, want).objects
		case scope == nil || scope.Object == nil || scope.Object.Kind == TemplateParam:
			return
		default:
			ref.Scope, ref.Objects = scope.Object, r.qualified(scope, part.Name, at, want).objects
		}
		visit(ref)
	}
}

// Macros returns the definitions of a macro in every file that was read, in force or not, but for those that only serve a list.
func (p *Program) Macros(name string) []*cppscan.Macro {
	macros := p.macros()[name]
	if !slices.ContainsFunc(macros, p.isForList) {
		return macros
	}
	if macros = slices.DeleteFunc(slices.Clone(macros), p.isForList); len(macros) == 0 {
		return nil
	}
	return macros
}

// IsMacro reports whether name may be a macro in a file: of its own, or of one that is compiled with it.
func (p *Program) IsMacro(name string, in *cppscan.File) bool {
	return slices.ContainsFunc(p.Macros(name), func(macro *cppscan.Macro) bool {
		home := p.Syntax(macro.Span.File)
		if home != in && !p.Owns(home) && home.Macro(name, len(home.Source.Text)) == nil && !home.IsConditional(macro.Span) {
			return false // LLVM's header undefines it again
		}
		return p.Includes(in, home) || slices.ContainsFunc(p.Sources(in), func(src *cppscan.File) bool { return p.Includes(src, home) })
	})
}

// MacroCalls returns the calls of macros outside classes and bodies, in every file that was read.
func (p *Program) MacroCalls() []*cppscan.Decl {
	return p.macroCalls.get(func() []*cppscan.Decl {
		var calls []*cppscan.Decl
		for _, u := range p.loaded {
			for _, decl := range u.file.Decls {
				if decl.Kind == cppscan.MacroDecl && decl.Parent == nil {
					calls = append(calls, decl)
				}
			}
		}
		return calls
	})
}

// InClasses returns the members and friends called name of every class that was read.
func (p *Program) InClasses(name string) []*cppscan.Decl {
	return p.inClasses.get(name, func() []*cppscan.Decl {
		var members []*cppscan.Decl
		for _, u := range p.loaded {
			members = append(members, u.file.Members(name)...)
		}
		return slices.Clip(members)
	})
}

// NamesIn returns the sorted names of a class with its bases, an enum or a namespace, for suggestions.
// The caller must not change the slice.
func (p *Program) NamesIn(scope *Object) []string {
	if scope == nil {
		return nil
	}
	return scope.names.get(func() []string { return slices.Clip(slices.Sorted(slices.Values(p.findNamesIn(scope)))) })
}

func (p *Program) findNamesIn(scope *Object) []string {
	names := p.generatedNamesIn(scope)
	for _, ancestor := range scope.Lineage() {
		if ancestor.Class() != nil {
			names = append(names, ancestor.Object.MemberNames()...)
		}
	}
	if scope.Kind == Enum && scope.Decl != nil {
		return scope.Decl.Enumerators
	}
	for name, decls := range p.declared {
		if scope.Kind == Namespace && slices.ContainsFunc(decls, func(decl *cppscan.Decl) bool { return p.namespaceOf(decl) == scope.path }) {
			names = append(names, name)
		}
	}
	return names
}
