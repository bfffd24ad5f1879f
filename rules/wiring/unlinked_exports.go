package wiring

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/units"
)

// exports is what a header declares and leaves to a library to define. It works on words, with no
// types, so it keeps to the few forms of use in which a word can mean nothing else.
type exports struct {
	header    *cppscan.File
	functions []string
	classes   []string
	members   map[member]cppscan.Specifiers
}

type member struct{ class, name string }

// newExports keeps the names that one of definitions defines, or all if definitions is nil.
func newExports(header *cppscan.File, definitions []*cppscan.File) exports {
	e := exports{header: header, members: map[member]cppscan.Specifiers{}}
	for _, decl := range header.Decls {
		if decl.Kind != cppscan.FunctionDecl || decl.Parent != nil && decl.Parent.Is(cppscan.Template) || strings.HasPrefix(decl.Name, "operator") {
			continue
		}
		// With one overload in the header, a call might be of that.
		inHeader := slices.ContainsFunc(header.Named(decl.Name), func(other *cppscan.Decl) bool {
			return other.Owner() == decl.Owner() && (other.BodySpan.Valid() || other.Is(cppscan.Template|cppscan.Pure|cppscan.Defaulted|cppscan.Friend))
		})
		defined := definitions == nil || slices.ContainsFunc(definitions, func(file *cppscan.File) bool {
			return slices.ContainsFunc(file.Named(decl.Name), func(other *cppscan.Decl) bool {
				return units.IsOutOfLine(other) && (decl.Parent == nil || other.Qualifier == decl.Owner())
			})
		})
		switch {
		case inHeader || !defined || decl.Is(cppscan.Deleted):
		case decl.Parent == nil:
			e.functions = append(e.functions, decl.Name)
		default:
			e.members[member{decl.Parent.Name, decl.Name}] = decl.Specifiers
			e.classes = append(e.classes, decl.Parent.Name)
		}
	}
	e.functions = slices.Compact(e.functions)
	slices.Sort(e.classes)
	e.classes = slices.Compact(e.classes)
	return e
}

// firstUse returns a use in the unit's sources that leaves a reference for the linker. It passes over
// the names that are ambiguous; owner is "" for a free function.
func (e exports) firstUse(unit *units.Unit, headers []*cppscan.File, ambiguous func(owner, name string) bool) (string, source.Span) {
	if len(e.functions)+len(e.classes) == 0 {
		return "", source.Span{}
	}
	wrappers := e.wrappers()
	for _, file := range unit.Files {
		for _, name := range e.functions {
			for use := range file.Uses(name) {
				if isCalled(use, false) && isEmitted(file, use) && !ambiguous("", name) && e.isInScope(name, use) {
					return name, use
				}
			}
		}
		for _, class := range e.classes {
			for use := range file.Uses(class) {
				if name := e.memberUsedAt(file, use); name != "" && !ambiguous(class, name) {
					return class + "::" + name, use
				}
			}
		}
		for _, class := range wrappers {
			for use := range file.Uses(class) {
				if !strings.HasSuffix(before(use), "::") && isEmitted(file, use) && !ambiguous(class, class) && cppscan.TokenAfter(use).Text() == "<" {
					return class, use
				}
			}
		}
	}
	// A class of a header has its table where its methods are defined.
	for _, header := range headers {
		for _, heir := range header.Decls {
			if heir.Kind != cppscan.ClassDecl || heir.Name == "" || !heir.BodySpan.Valid() || header == e.header {
				continue
			}
			for word := range header.Words(heir.NameSpan.After().To(heir.BodySpan.Before())) {
				class := word.Text()
				if !slices.Contains(e.classes, class) || !definesMethodOf(unit, heir.Name) {
					continue
				}
				if name := e.neededByHeir(class, heir); name != "" && !ambiguous(class, name) {
					return class + "::" + name, word
				}
			}
		}
	}
	return "", source.Span{}
}

func definesMethodOf(u *units.Unit, class string) bool {
	return slices.ContainsFunc(u.Files, func(file *cppscan.File) bool {
		return slices.ContainsFunc(file.Decls, func(decl *cppscan.Decl) bool { return decl.Qualifier == class && units.IsOutOfLine(decl) })
	})
}

// isInScope reports whether a use of name can be one of the header's function or class.
func (e exports) isInScope(name string, use source.Span) bool {
	namespace := e.header.Named(name)[0].Namespace
	inner := namespace[strings.LastIndexByte(namespace, ':')+1:]
	if text := before(use); strings.HasSuffix(text, "::") {
		return strings.HasSuffix(text, inner+"::")
	}
	return inner == "llvm" || inner == ""
}

// wrappers returns the header's class templates whose constructor calls a static export, as RegisterTarget does.
func (e exports) wrappers() []string {
	var classes []string
	for _, decl := range e.header.Decls {
		if decl.Parent == nil || decl.Name != decl.Parent.Name || !decl.BodySpan.Valid() || !decl.Parent.Is(cppscan.Template) {
			continue
		}
		for word := range e.header.Words(decl.BodySpan) {
			if _, ok := e.members[member{word.Text(), qualified(word)}]; ok {
				classes = append(classes, decl.Name)
			}
		}
	}
	return classes
}

// qualified returns the NAME of `scope::NAME(`, or "".
func qualified(scope source.Span) string { return calledAfter(scope, "::") }

// calledAfter returns the NAME of `from OPERATOR NAME(`, or "".
func calledAfter(from source.Span, operators ...string) string {
	rest := strings.TrimLeft(from.File.Text[from.End:], " \t\r\n")
	for _, operator := range operators {
		if strings.HasPrefix(rest, operator) {
			end := len(from.File.Text) - len(rest) + len(operator)
			if name := cppscan.TokenAfter(from.File.Span(end, end)); cppscan.TokenAfter(name).Text() == "(" {
				return name.Text()
			}
		}
	}
	return ""
}

// memberUsedAt returns the exported member that a mention of a class leads to, or "".
func (e exports) memberUsedAt(file *cppscan.File, use source.Span) string {
	class := use.Text()
	has := func(name string) bool { _, ok := e.members[member{class, name}]; return ok }
	decl := file.DeclAt(use)
	switch {
	case decl == nil || file.IsConditional(use) || !e.isInScope(class, use):
		return ""
	case decl.Kind == cppscan.ClassDecl && !decl.BodySpan.Contains(use) && use != decl.NameSpan:
		return e.neededByHeir(class, decl)
	case !isEmitted(file, use):
		return ""
	case has(qualified(use)) && use.Start > decl.NameSpan.Start:
		return qualified(use)
	case has(class) && isCalled(use, true) && use.Start > decl.NameSpan.Start:
		return class
	}
	variable := cppscan.TokenAfter(use)
	for variable.Text() == "&" || variable.Text() == "*" {
		variable = cppscan.TokenAfter(variable)
	}
	for word := range file.Words(decl.Span) {
		if word.Text() == variable.Text() && word.Start > variable.Start && !isMemberAccess(word) {
			// A virtual call goes through the table, and needs no symbol.
			if name := calledAfter(word, ".", "->"); has(name) && !e.mayBeVirtual(member{class, name}) && isEmitted(file, word) {
				return name
			}
		}
	}
	return ""
}

func (e exports) mayBeVirtual(m member) bool {
	return e.members[m]&(cppscan.Virtual|cppscan.Override|cppscan.Final) != 0
}

// neededByHeir returns an export that the constructor or the table of a derived class refers to.
func (e exports) neededByHeir(class string, heir *cppscan.Decl) string {
	if heir.Is(cppscan.Template) || !slices.ContainsFunc(heir.Class().Bases, func(base cppscan.Base) bool { return base.Name.Base() == class }) {
		return ""
	}
	for _, decl := range e.header.Decls {
		m := member{class, decl.Name}
		if _, ok := e.members[m]; ok && decl.Owner() == class && e.mayBeVirtual(m) && len(heir.Class().MembersNamed(decl.Name)) == 0 {
			return decl.Name
		}
	}
	if _, ok := e.members[member{class, class}]; ok {
		return class
	}
	return ""
}

func before(use source.Span) string { return strings.TrimRight(use.File.Text[:use.Start], " \t\r\n") }

func isMemberAccess(use source.Span) bool {
	text := before(use)
	return strings.HasSuffix(text, ".") || strings.HasSuffix(text, "->")
}

// isCalled reports whether a function is called at use, or a class constructed.
func isCalled(use source.Span, isClass bool) bool {
	next := cppscan.TokenAfter(use).Text()
	return next == "(" && !isMemberAccess(use) || isClass && next == ">" && strings.HasSuffix(before(use), "make_unique<")
}

// isEmitted reports whether use is in a function that the compiler makes code for.
func isEmitted(file *cppscan.File, use source.Span) bool {
	decl := file.DeclAt(use)
	return decl != nil && decl.Kind == cppscan.FunctionDecl && decl.BodySpan.Valid() && use != decl.NameSpan &&
		!decl.Is(cppscan.Template) && !file.IsConditional(use)
}
