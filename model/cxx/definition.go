package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/build"
)

// Definitions returns the own functions with a body that are called name, in whatever scope.
// Those that are compiled come first.
func (p *Program) Definitions(name string) []*cppscan.Function {
	var functions []*cppscan.Function
	for _, decl := range p.own[name] {
		if decl.BodySpan.Valid() && decl.Function() != nil {
			functions = append(functions, decl.Function())
		}
	}
	if len(functions) > 1 && p.Backend.Name != "" {
		slices.SortStableFunc(functions, func(a, b *cppscan.Function) int { return int(p.Compiled(b.File)) - int(p.Compiled(a.File)) })
	}
	return functions
}

// Definitions returns the bodies that a function's declaration stands for. There are several only
// under #if, or for overloads that we cannot tell apart. Out of line, only own files are searched.
func (o *Object) Definitions() []*cppscan.Function {
	declared := o.Function()
	if declared == nil {
		return nil
	}
	return o.definitions.get(func() []*cppscan.Function {
		if declared.BodySpan.Valid() {
			return []*cppscan.Function{declared}
		}
		p := o.program
		isLocal := (declared.Is(cppscan.Static) && declared.Parent == nil || declared.Anonymous) && model.IsCppSource(declared.Span.File.Path)
		found := slices.DeleteFunc(p.Definitions(o.Name), func(f *cppscan.Function) bool {
			return len(f.Params) != len(declared.Params) || p.ScopeOf(f.Decl) != o.Scope || f.Parent != nil && !f.Is(cppscan.Friend) ||
				isLocal && f.File != declared.File
		})
		found = prefer(found, func(f *cppscan.Function) bool { return p.SameParams(f, declared) })
		found = prefer(found, func(f *cppscan.Function) bool { return f.Const == declared.Const })
		return prefer(found, func(f *cppscan.Function) bool { return p.Backend.Name == "" || p.Compiled(f.File) != build.No })
	})
}

// prefer keeps the items that pass, unless none does.
func prefer[T any](items []T, passes func(T) bool) []T {
	if len(items) < 2 || !slices.ContainsFunc(items, passes) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !passes(item) })
}

// SameParams reports whether two functions have parameters of the same types.
func (p *Program) SameParams(a, b *cppscan.Function) bool {
	return slices.EqualFunc(a.Params, b.Params, func(x, y cppscan.Param) bool {
		return x.Type == y.Type || p.TypeOf(x.Var).sameAs(p.TypeOf(y.Var))
	})
}

// Declaration returns the member of its class that an out-of-line definition defines. For any
// other function, and when there is none, it returns the function's own object.
func (p *Program) Declaration(definition *cppscan.Function) *Object {
	self := p.Declares(definition.Decl)
	if definition.Parent == nil && self.Scope != nil && self.Scope.Kind == Class {
		candidates := self.Scope.Members(self.Name)
		if self.Name == self.Scope.Name {
			candidates = self.Scope.Constructors()
		}
		for _, member := range candidates {
			if slices.Contains(member.Definitions(), definition) {
				return member
			}
		}
	}
	return self
}

// Methods returns the own definitions of the method that name means in a class, inherited or not.
// The class's own name gives its constructors.
func (o *Object) Methods(name string) []*cppscan.Function {
	members := o.Members(name)
	if o != nil && name == o.Name {
		members = o.Constructors()
	}
	return ownDefinitions(members)
}

// Method returns the first of Methods, or nil.
func (o *Object) Method(name string) *cppscan.Function {
	if methods := o.Methods(name); len(methods) > 0 {
		return methods[0]
	}
	return nil
}

func ownDefinitions(functions []*Object) []*cppscan.Function {
	var found []*cppscan.Function
	for _, o := range functions {
		for _, definition := range o.Definitions() {
			if o.program.Owns(definition.File) && !slices.Contains(found, definition) {
				found = append(found, definition)
			}
		}
	}
	return found
}

// IsVirtual reports whether a method is virtual, by its own keywords or as the namesake of an ancestor's.
func (o *Object) IsVirtual() bool {
	if o == nil || o.Kind != Function {
		return false
	}
	const marked = cppscan.Virtual | cppscan.Override | cppscan.Final
	return o.Decl.Is(marked) || slices.ContainsFunc(o.Scope.Lineage(), func(ancestor *Type) bool {
		return ancestor.Object != nil && ancestor.Object != o.Scope &&
			slices.ContainsFunc(ancestor.Object.ownMembers()[o.Name], func(decl *cppscan.Decl) bool { return decl.Is(marked) })
	})
}

// supplied lists LLVM's classes of which every object that a backend meets is of its own subclass.
var supplied = []string{
	"TargetInstrInfo", "TargetRegisterInfo", "TargetFrameLowering", "TargetLowering", "TargetLoweringBase", "TargetSubtargetInfo",
}

// Targets returns the own definitions that a Call, a New or a Var may run. A virtual call goes to
// the overrides in dynamic, the class of its object, or in each subclass if dynamic is nil.
func (p *Program) Targets(node *cppscan.Node, dynamic *Object) []*cppscan.Function {
	name := node.Ident()
	if node.Kind == cppscan.Call && !node.Is(cppscan.Initializer) && len(p.own[name]) == 0 && !p.isTypeName(node.Child(0)) {
		return nil // spares the parse of LLVM's overloads
	}
	if t := p.Constructs(node); t != nil && !t.Class().IsOwn() {
		return nil
	}
	callees := p.Callees(node)
	if node.Kind != cppscan.Call || node.Child(0).Text.Scope() != "" || len(callees) == 0 || !callees[0].IsVirtual() {
		return ownDefinitions(callees)
	}
	static := p.ReceiverOfCall(node).Class()
	classes := []*Object{dynamic}
	if !dynamic.Inherits(static) {
		if !static.IsOwn() && !static.Is(supplied...) {
			return nil
		}
		classes = append(p.SubclassesOf(static), static)
	}
	var overrides []*Object
	for _, class := range classes {
		overrides = append(overrides, p.resolver().viable(functionsOf(class.Members(name)), node.Args())...)
	}
	return ownDefinitions(overrides)
}

func (p *Program) isTypeName(name *cppscan.Node) bool {
	o := p.ObjectOf(name)
	return o != nil && o.isType()
}
