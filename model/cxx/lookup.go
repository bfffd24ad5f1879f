package cxx

import (
	"maps"
	"slices"
	"strings"

	"backendlint/cppscan"
)

// place is where a name is written.
type place struct {
	decl *cppscan.Decl
	node *cppscan.Node // nil outside code
	// lexical leaves out the class that qualifies decl: that is how the qualifier itself is looked up.
	lexical bool
}

func placeOf(node *cppscan.Node) place { return place{decl: node.Tree.Decl, node: node} }

// scoped yields the types and `using` lines of a body that hold at a place, the latest first.
func (at place) scoped(yield func(*cppscan.Node) bool) {
	if at.node == nil {
		return
	}
	for _, scoped := range slices.Backward(at.node.Tree.Scoped) {
		isBefore := scoped.Index < at.node.Index || at.node.Index < 0
		if isBefore && scoped.Parent != nil && scoped.Parent.Span.Contains(at.node.Span) && !yield(scoped) {
			return
		}
	}
}

// meaning is the result of a lookup.
type meaning struct {
	objects []*Object
	// owner is the class that has them, with its template arguments; nil if they are no members.
	owner *Type
}

var nothing = &meaning{}

func (m *meaning) first() *Object {
	if len(m.objects) == 0 {
		return nil
	}
	return m.objects[0]
}

// wanted says which kinds of object a lookup sees. Before :: and in a type, only types and namespaces count.
type wanted uint8

const anything, onlyTypes wanted = 0, 1

func (w wanted) keep(objects []*Object) []*Object {
	if w == onlyTypes {
		objects = slices.DeleteFunc(objects, func(o *Object) bool { return !o.isType() })
	}
	// A forward declaration counts only in want of more.
	if isReal := func(o *Object) bool { return !o.isForward() }; slices.ContainsFunc(objects, isReal) {
		objects = slices.DeleteFunc(objects, (*Object).isForward)
	}
	return objects
}

func (o *Object) isForward() bool { return o.Decl != nil && o.Decl.Kind == cppscan.ForwardDecl }

// Lookup returns what a name, qualified or not, means in a declaration: one object, or overloads.
func (p *Program) Lookup(name cppscan.Spelling, in *cppscan.Decl) []*Object {
	return p.resolver().lookupName(name, place{decl: in}, anything).objects
}

// Global returns what a name means after `using namespace llvm`, such as "ISD::NodeType", or nil.
func (p *Program) Global(name cppscan.Spelling) *Object {
	return p.resolver().lookupName(name, place{decl: inLLVM}, anything).first()
}

var inLLVM = cppscan.Scan(newText("namespace llvm { int here; }")).Decls[0]

func (r resolver) lookupName(name cppscan.Spelling, at place, want wanted) *meaning {
	return r.vicinityOf(at).meanings[want].get(string(name), func() *meaning {
		if name.IsIdentifier() {
			return r.unqualified(string(name), at, want)
		}
		if split, ok := name.Split(); ok {
			return r.lookupPath(split, at, want)
		}
		return nothing
	})
}

func (r resolver) lookupPath(name cppscan.TypeName, at place, want wanted) *meaning {
	last := len(name.Path) - 1
	if last == 0 && !name.Global {
		return r.unqualified(name.Path[0].Name, at, want)
	}
	scope := &Type{Object: r.namespaces[""]}
	if last > 0 {
		scope = r.named(cppscan.TypeName{Path: name.Path[:last], Global: name.Global}, at)
	}
	return r.qualified(scope, name.Path[last].Name, at, want)
}

func (r resolver) scopeNamed(name cppscan.Spelling, at place) *Object {
	if t := r.typeNamed(name, at); t != nil {
		return t.Object
	}
	return nil
}

// qualified looks name up in a class, an enum or a namespace.
func (r resolver) qualified(scope *Type, name string, at place, want wanted) *meaning {
	switch {
	case scope == nil || scope.Object == nil:
	case scope.Object.Kind == Class:
		return r.member(scope, name, want)
	case scope.Object.Kind == Enum && slices.Contains(scope.Object.Decl.Enumerators, name):
		return &meaning{objects: want.keep([]*Object{r.object(scope.Object.Decl, name)})}
	case scope.Object.Kind == Enum:
		return &meaning{objects: want.keep(r.generatedIn(scope.Object, name))}
	case scope.Object.Kind == Namespace:
		return &meaning{objects: r.inNamespaces(lookupKey{scope.Object, name, want, false}, r.unitOf(at.decl.File))}
	}
	return nothing
}

func (r resolver) unqualified(name string, at place, want wanted) *meaning {
	r, ok := r.deeper()
	if !ok || name == "std" {
		return nothing
	}
	local, opened := r.inBody(name, at, want)
	if local.objects != nil {
		return local
	}
	scope := r.lexicalNamespace(at.decl)
	if !at.lexical && at.decl != inLLVM {
		self := r.object(at.decl, at.decl.Name)
		if param := self.templateParam(name); param != nil {
			return &meaning{objects: []*Object{param}}
		}
		if self.Scope != nil {
			scope = self.Scope
		}
	}
	if at.decl.Parent != nil && at.decl.Is(cppscan.Friend) {
		scope = r.object(at.decl.Parent, at.decl.Parent.Name)
	}
	for ; scope != nil && scope.Kind == Class; scope = scope.Scope {
		if param := scope.templateParam(name); param != nil {
			return &meaning{objects: []*Object{param}}
		}
		found := r.member(scope.self(), name, want)
		if found.objects != nil {
			return found
		}
	}
	if scope == nil {
		scope = r.lexicalNamespace(at.decl)
	}
	u := r.unitOf(at.decl.File)
	objects := r.inNamespaces(lookupKey{scope, name, want, true}, u)
	for _, namespace := range opened {
		objects = slices.Concat(objects, r.inNamespaces(lookupKey{namespace, name, want, false}, u))
	}
	if len(opened) > 0 {
		objects = prefer(objects, func(o *Object) bool { return !o.IsGenerated() })
	}
	return &meaning{objects: objects}
}

func (o *Object) templateParam(name string) *Object {
	for _, param := range o.templateParams() {
		if param.Name == name {
			return param
		}
	}
	return nil
}

// inBody looks at the types and `using` lines that a body has before a place. It also returns the
// namespaces that they open.
func (r resolver) inBody(name string, at place, want wanted) (found *meaning, opened []*Object) {
	for scoped := range at.scoped {
		switch {
		case scoped.Kind == cppscan.UsingNamespace:
			if namespace := r.facts(scoped).meaning.share(func() *meaning {
				return &meaning{objects: []*Object{r.scopeNamed(scoped.Text, placeOf(scoped))}}
			}).first(); namespace != nil && namespace.Kind == Namespace {
				opened = append(opened, namespace)
			}
		case scoped.Text.Base() != name:
		case scoped.Kind == cppscan.Using:
			return r.lookupName(scoped.Text, placeOf(scoped), want), nil
		default:
			return &meaning{objects: []*Object{r.local(scoped, name)}}, nil
		}
	}
	return nothing, opened
}

type lookupKey struct {
	namespace *Object
	name      string
	want      wanted
	outward   bool // go on through the enclosing namespaces
}

// inNamespaces prefers what the file includes. In want of that it takes what any header declares,
// since a header may rely on what was included before it, and last what TableGen generates.
func (r resolver) inNamespaces(key lookupKey, u *unit) []*Object {
	return u.lookups.get(key, func() []*Object {
		var forward []*Object
		for _, visible := range []func(*Object) []*Object{
			func(namespace *Object) []*Object { return r.declaredIn(namespace, key.name, u, true) },
			func(namespace *Object) []*Object { return r.declaredIn(namespace, key.name, u, false) },
			func(namespace *Object) []*Object { return r.generatedIn(namespace, key.name) },
		} {
			for namespace := key.namespace; namespace != nil && (key.outward || namespace == key.namespace); namespace = namespace.Scope {
				objects := visible(namespace)
				for _, opened := range r.openedBy(u)[namespace] {
					objects = append(objects, visible(opened)...)
				}
				if objects = key.want.keep(objects); len(objects) > 0 && !objects[0].isForward() {
					return slices.Clip(objects)
				} else if len(objects) > 0 {
					if forward == nil {
						forward = slices.Clip(objects)
					}
					break
				}
			}
		}
		return forward
	})
}

func (r resolver) declaredIn(namespace *Object, name string, u *unit, onlyIncluded bool) []*Object {
	var objects []*Object
	if nested := namespace.nested[name]; nested != nil && u.maySeeNamespace(nested, onlyIncluded) {
		objects = append(objects, nested)
	}
	decls := r.declared[name]
	if r.units[u.file] == nil {
		decls = slices.Concat(u.file.Named(name), decls)
	}
	for _, decl := range decls {
		if decl.Parent != nil || decl.Is(cppscan.Specialization) || r.namespaceOf(decl) != namespace.path && decl.Scope == "" {
			continue
		}
		switch home := r.unitOf(decl.File); {
		case home.own && home != u && (onlyIncluded || home.isSource && u.isSource) && !u.sees(home):
		case onlyIncluded && !home.own && u.own && u.isSource && !u.sees(home):
		case decl.Kind == cppscan.UsingDecl:
			if r.namespaceOf(decl) == namespace.path {
				objects = append(objects, r.usedBy(decl).objects...)
			}
		case decl.Scope == "" || decl.Kind == cppscan.ClassDecl && r.object(decl, name).Scope == namespace:
			objects = append(objects, r.object(decl, name))
		}
	}
	return objects
}

// maySeeNamespace is false if only own files open a namespace, and u includes none of them. A header may also
// rely on what was included before it.
func (u *unit) maySeeNamespace(namespace *Object, onlyIncluded bool) bool {
	return !u.own || !onlyIncluded && !u.isSource || len(namespace.openers) == 0 ||
		slices.ContainsFunc(namespace.openers, func(opener *unit) bool { return !opener.own || u.sees(opener) })
}

func (o *Object) qualify(name string) string {
	if o.path == "" {
		return name
	}
	return o.path + "::" + name
}

// usedBy returns what `using Scope::name;` brings in.
func (r resolver) usedBy(using *cppscan.Decl) *meaning {
	r, ok := r.deeper()
	if !ok || using.Scope == "" {
		return nothing
	}
	at := place{decl: using}
	scope := r.typeNamed(using.Scope, at)
	if scope != nil && scope.Object == r.scopeOf(using) {
		return nothing
	}
	return r.qualified(scope, using.Name, at, anything)
}

// openedBy returns, for each namespace, those whose names a `using namespace` adds to it in a file.
func (r resolver) openedBy(u *unit) map[*Object][]*Object {
	return u.opened.get(func() map[*Object][]*Object {
		directives := slices.Clone(r.directives)
		for _, file := range slices.Backward(r.Files) {
			// A header is read after the lines of the source that includes it.
			other := r.units[file]
			if u.own && (u.sees(other) || !u.isSource && len(other.directives) > 0 && other.sees(u)) {
				directives = append(directives, other.directives...)
			}
		}
		opened := map[*Object][]*Object{}
		for range 2 { // the second round finds `using namespace ISD;` wherever `using namespace llvm;` stands
			for _, directive := range directives {
				in := r.lexicalNamespace(directive)
				if target := r.nominated(directive, opened); target != nil && target != in && !slices.Contains(opened[in], target) {
					opened[in] = append(opened[in], target)
				}
			}
		}
		direct := maps.Clone(opened)
		for in := range direct { // `using namespace` is transitive
			for i := 0; i < len(opened[in]); i++ {
				for _, target := range direct[opened[in][i]] {
					if target != in && !slices.Contains(opened[in], target) {
						opened[in] = append(opened[in], target)
					}
				}
			}
		}
		return opened
	})
}

func (r resolver) nominated(directive *cppscan.Decl, opened map[*Object][]*Object) *Object {
	name := directive.Name
	if directive.Scope != "" {
		name = string(directive.Scope) + "::" + name
	}
	for outer := r.lexicalNamespace(directive); outer != nil; outer = outer.Scope {
		for _, namespace := range append([]*Object{outer}, opened[outer]...) {
			if target := r.namespaces[namespace.qualify(name)]; target != nil {
				return target
			}
		}
	}
	if !r.Owns(directive.File) || directive.Name == "std" || len(opened) == 0 && directive.Scope == "" {
		return nil
	}
	return r.generated().namespaces[inLLVMs(strings.TrimPrefix(name, "llvm::"))]
}
