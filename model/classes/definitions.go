package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/model/headers"
)

// Stray is an out-of-line definition that matches no declaration of its class.
type Stray struct {
	Definition, Class *cppscan.Decl
	// Declaration is the one that it was most likely meant for, or nil; Difference is from that.
	Declaration *cppscan.Decl
	Difference  *Difference
}

// Undefined is the members of one class that are declared and needed, and have no definition.
type Undefined []Needed

// Needed is a member, and why it must be defined.
type Needed struct {
	Method *cppscan.Decl
	// Need is a call, or else where an object is made whose vtable or destruction needs it.
	Need   source.Span
	Called bool
}

// placeDefinition finds the declaration of an out-of-line definition.
func (k *checker) placeDefinition(definition *cppscan.Decl) {
	owners := k.ownersOf(definition)
	var declarations []*cppscan.Decl
	for _, owner := range owners {
		declarations = append(declarations, slices.DeleteFunc(k.classOf(owner).members(definition.Name), func(d *cppscan.Decl) bool { return !isMethod(d) })...)
	}
	declaration, likeness := k.match(definition, declarations)
	if likeness == same && len(owners) == 1 {
		declarations = []*cppscan.Decl{declaration}
	}
	if likeness != different {
		for _, other := range declarations {
			k.definitions[other] = definition
		}
		if likeness == undecided || !k.resultConflicts(definition, declaration, false) {
			return
		}
	}
	if len(owners) != 1 || !k.isCertainlyStray(definition, k.classOf(owners[0])) {
		for _, other := range declarations {
			k.definitions[other] = definition
		}
		return
	}
	stray := Stray{Definition: definition, Class: owners[0]}
	if len(declarations) == 0 {
		declarations = k.misspelt(k.classOf(owners[0]), definition.Name)
	}
	if stray.Difference = k.nearest(definition, declarations); stray.Difference != nil {
		stray.Declaration = stray.Difference.Theirs.Decl
		stray.Difference.Result = k.resultConflicts(definition, stray.Declaration, false)
		k.definitions[stray.Declaration] = definition
	}
	if !slices.ContainsFunc(k.FailedOverrides.Faults, func(d Drift) bool {
		return d.Method == stray.Declaration || d.Method.Parent == stray.Class && d.Hook != nil && d.Hook.Name == definition.Name
	}) {
		k.Strays.add(stray)
	}
}

func (k *checker) isCertainlyStray(definition *cppscan.Decl, c *class) bool {
	isCertain := k.includes.Compiled(definition.NameSpan) && k.includes.Compiled(c.decl.NameSpan) && definition.BodySpan.Valid() &&
		!definition.Is(cppscan.Template) && !c.decl.Is(cppscan.Template) && !strings.HasPrefix(definition.Name, "operator") &&
		definition.File.Damage == nil && c.decl.File.Damage == nil && definition.Function() != nil &&
		!slices.ContainsFunc(k.code.Named(c.name), func(d *cppscan.Decl) bool { return d.Kind == cppscan.AliasDecl })
	return isCertain && !k.mayHide(c, definition.Name) && !k.usesMissingType(definition) &&
		(!c.hasGeneratedMembers() || len(c.members(definition.Name)) > 0 && !k.generatorMay((*headers.Generator).MayWrite, definition.Name))
}

// misspelt returns the declarations, with no definition of their name, that name is nearest to.
func (k *checker) misspelt(c *class, name string) []*cppscan.Decl {
	var open []string
	for _, member := range c.decl.Members {
		if needsDefinition(member) && len(k.code.Methods(c.name, member.Name)) == 0 {
			open = append(open, member.Name)
		}
	}
	nearest, _ := diag.Nearest(name, slices.Values(open))
	return slices.DeleteFunc(c.members(nearest), func(d *cppscan.Decl) bool { return !isMethod(d) })
}

func needsDefinition(member *cppscan.Decl) bool {
	return isMethod(member) && !member.BodySpan.Valid() && !member.Is(cppscan.Pure|cppscan.Deleted|cppscan.Defaulted|cppscan.Template)
}

func (k *checker) checkDefinitions(c *class) {
	for outer := c.decl; outer != nil; outer = outer.Parent {
		if outer.Is(cppscan.Template) {
			return
		}
	}
	var undefined Undefined
	for _, method := range c.decl.Members {
		if !needsDefinition(method) || k.definitions[method] != nil || !k.includes.Compiled(method.NameSpan) ||
			strings.HasPrefix(method.Name, "operator") || k.isFailedOverride(method) {
			continue
		}
		fault := Needed{Method: method}
		switch isAlone := len(c.members(method.Name)) == 1; {
		case method.Is(markedVirtual) || k.overrides(c, method) || strings.HasPrefix(method.Name, "~"):
			fault.Need = k.anyObject(c)
		case isAlone && method.Name == c.name:
			fault.Need = k.instantiation(c)
		case isAlone:
			fault.Need, fault.Called = k.call(c, method), true
		}
		if !fault.Need.Valid() || method.Function() == nil {
			continue
		}
		switch hidden, err := k.mayBeDefinedOutOfSight(c, method); {
		case err != nil:
			k.Undefined.skip(err)
		case !hidden:
			undefined = append(undefined, fault)
		}
	}
	if len(undefined) > 0 {
		k.Undefined.add(undefined)
	}
}

func (k *checker) overrides(c *class, method *cppscan.Decl) bool {
	_, likeness := k.match(method, named(c.hooks(method.Name), method.Name))
	return likeness == same
}

// anyObject returns a place where an object of the class, or of one derived from it, is made.
func (k *checker) anyObject(c *class) source.Span {
	if made := k.instantiation(c); made.Valid() {
		return made
	}
	for _, derived := range k.code.Subclasses(c.name) {
		if d := k.classOf(derived.Decl); slices.Contains(d.lineage, c) {
			if made := k.instantiation(d); made.Valid() {
				return made
			}
		}
	}
	return source.Span{}
}

// call returns a call that is surely of method, in a function that is surely compiled to code.
func (k *checker) call(c *class, method *cppscan.Decl) source.Span {
	for file, use := range k.code.Uses(method.Name) {
		caller := file.DeclAt(use)
		if caller == nil || !caller.BodySpan.Contains(use) || !k.includes.Compiled(use) || file.MacroAt(use) != nil ||
			cppscan.TokenAfter(use).Text() != "(" || !k.isEmitted(caller) {
			continue
		}
		switch before := cppscan.TokenBefore(use); before.Text() {
		case "::":
			if cppscan.TokenBefore(before).Text() == c.name {
				return use
			}
		case ".", "->":
			if k.isOnlyOne(method) {
				return use
			}
		default:
			if k.enclosingClass(caller) == c && (!isName(before.Text()) || before.Text() == "return" || before.Text() == "else") {
				return use
			}
		}
	}
	return source.Span{}
}

// isEmitted reports whether a function is compiled to code whether or not anything calls it.
func (k *checker) isEmitted(function *cppscan.Decl) bool {
	if function.Kind != cppscan.FunctionDecl || function.Is(cppscan.Template|cppscan.Inline) {
		return false
	}
	c := k.enclosingClass(function)
	switch {
	case c == nil:
		return !function.Is(cppscan.Static) && !function.Anonymous
	case function.Parent == nil && !c.decl.Anonymous:
		return true
	}
	return len(named(c.hooks(function.Name), function.Name)) > 0 && k.anyObject(c).Valid()
}

// isOnlyOne reports whether no other class, of the backend or of LLVM, can have a method of that name.
func (k *checker) isOnlyOne(method *cppscan.Decl) bool {
	if len(k.code.Named(method.Name)) > 1 || k.classOf(method.Parent).hasGeneratedMembers() || k.reach == nil || method.Name == strings.ToLower(method.Name) {
		return false
	}
	for range k.reach.With(method.Name, cppscan.Mentioned) {
		return false
	}
	return true
}

// mayBeDefinedOutOfSight allows for TableGen, for macros, and for a definition under another name of the class.
func (k *checker) mayBeDefinedOutOfSight(c *class, method *cppscan.Decl) (bool, error) {
	llvm, err := k.backend.NeedLLVM()
	if err != nil {
		return true, err
	}
	if generated, err := headers.GeneratorOf(llvm).MayDefine(method.Name); generated || err != nil {
		return true, err
	}
	if k.inRecords(method.Name) && !method.Is(markedVirtual) && k.hasGeneratedBase(c) || build.Of(k.backend).LacksSource() {
		return true, nil
	}
	for _, decl := range k.code.Named(method.Name) {
		if decl.BodySpan.Valid() && decl.Parent == nil && decl.Qualifier != "" && len(k.ownersOf(decl)) == 0 {
			return true, nil
		}
	}
	for file, use := range k.code.Uses(c.name) {
		if macro := file.MacroAt(use); macro != nil && (macro.Pastes() || strings.Contains(macro.Span.Text(), c.name+"::")) {
			return true, k.code.Unclear(use, "a macro may define "+method.Name)
		}
	}
	return false, k.code.MayHide(strings.TrimPrefix(method.Name, "~"))
}

func (k *checker) hasGeneratedBase(c *class) bool {
	return slices.ContainsFunc(c.lineage, (*class).hasGeneratedMembers)
}
