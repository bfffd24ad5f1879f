// Package classes joins the classes of a backend, of LLVM's headers and of TableGen into one
// hierarchy, and finds where the backend's disagree with their bases or with their own definitions.
package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/headers"
	"backendlint/model/names"
)

// These bound a chain of aliases, and one of aliases, scopes and bases together, which ends a cycle.
const (
	maxAliasDepth   = 8
	maxResolveDepth = 32
)

// class is a class of the backend, of LLVM or of TableGen.
type class struct {
	name      string
	decl      *cppscan.Decl // nil for a generated class
	generated *headers.GeneratedClass
	bases     []*class
	lineage   []*class // the class, then its ancestors, nearest first
	doubt     error    // why some ancestors are not known

	virtuals map[string][]*cppscan.Decl // by name in lower case
}

// hierarchy resolves names to classes. It is not safe for concurrent use.
type hierarchy struct {
	backend  *model.Backend
	code     *code.Code
	includes *headers.Includes
	reach    *headers.Reach // nil without an LLVM

	classes map[*cppscan.Decl]*class
	shapes  map[*cppscan.Decl]string
	depth   int // of the calls of resolve under way
}

func (h *hierarchy) isOwn(decl *cppscan.Decl) bool {
	return h.backend.Owns(decl.File.Source.Path) && (h.reach == nil || !strings.HasPrefix(decl.File.Source.Path, h.reach.LLVM.IncludeDir()))
}

func (h *hierarchy) classOf(decl *cppscan.Decl) *class {
	if c := h.classes[decl]; c != nil {
		return c
	}
	c := &class{name: decl.Name, decl: decl}
	c.lineage, h.classes[decl] = []*class{c}, c
	if decl.File.Damage != nil {
		c.doubt = h.unclear(decl, "the braces of the file that defines "+decl.Name+" do not pair up")
	}
	if !strings.Contains(decl.NameSpan.To(decl.BodySpan.Before()).Text(), ":") {
		return c
	}
	if decl.Broken() {
		c.doubt = h.unclear(decl, "the bases of "+decl.Name+" do not parse")
	}
	for _, written := range decl.Class().Bases {
		if base := h.resolve(written.Name, decl); base != nil {
			c.inherit(base)
		} else if written.Name.Scope() != "std" {
			c.doubt = h.unclear(decl, "the base class "+string(written.Name)+" of "+decl.Name+" was not found")
		}
	}
	return c
}

func (c *class) inherit(base *class) {
	c.bases = append(c.bases, base)
	for _, ancestor := range base.lineage {
		if !slices.Contains(c.lineage, ancestor) {
			c.lineage = append(c.lineage, ancestor)
		}
	}
	if c.doubt == nil {
		c.doubt = base.doubt
	}
}

func (h *hierarchy) unclear(at *cppscan.Decl, why string) error {
	if _, err := h.backend.NeedLLVM(); err != nil {
		return err
	}
	if h.isOwn(at) {
		return h.code.Unclear(at.NameSpan, why)
	}
	return model.Unknownf("%s: %s", h.reach.LLVM.Rel(at.File.Source.Path), why)
}

// resolve returns the class that a name means where from stands, or nil. In place of a class
// that this LLVM has renamed, it gives the new one.
func (h *hierarchy) resolve(name cppscan.Spelling, from *cppscan.Decl) *class {
	if h.depth == maxResolveDepth {
		return nil
	}
	h.depth++
	defer func() { h.depth-- }()
	for i, generated := range headers.GeneratedClasses {
		if strings.HasSuffix(name.Base(), generated.Suffix) && h.code.Class(name.Base()) == nil {
			base := h.resolve(cppscan.Spelling(generated.Base), nil)
			if base == nil {
				return nil
			}
			c := &class{name: name.Base(), generated: &headers.GeneratedClasses[i]}
			c.lineage = []*class{c}
			c.inherit(base)
			return c
		}
	}
	switch decl := h.lookup(name.Scope(), name.Base(), from); {
	case decl == nil || decl.Kind == cppscan.ForwardDecl:
		if missing := h.missing(name.Scope(), name.Base()); missing != nil && missing.Now != "" {
			return h.resolve(cppscan.Spelling(missing.Now), nil)
		}
	case decl.Kind == cppscan.AliasDecl && decl.Alias() != "":
		return h.resolve(decl.Alias(), decl)
	case decl.Kind == cppscan.ClassDecl && !isSpecialized(decl):
		return h.classOf(decl)
	}
	return nil
}

func isSpecialized(decl *cppscan.Decl) bool {
	return decl.Is(cppscan.Template) && slices.ContainsFunc(decl.File.Named(decl.Name), func(other *cppscan.Decl) bool {
		return other != decl && other.Kind == cppscan.ClassDecl
	})
}

// missing returns nil unless it is certain that nothing declares the name.
func (h *hierarchy) missing(scope, name string) *names.Missing {
	all, err := names.Of(h.backend)
	if err != nil {
		return nil
	}
	if scope != "" && scope != "llvm" {
		name = scope + "::" + name
	}
	return all.Lookup(name)
}

// members returns the declarations of name in the class itself.
func (c *class) members(name string) []*cppscan.Decl {
	if c.decl == nil {
		return nil
	}
	var found []*cppscan.Decl
	for _, member := range c.decl.Members {
		if member.Name == name && !member.Is(cppscan.Friend) {
			found = append(found, member)
		}
	}
	return found
}

func isMethod(decl *cppscan.Decl) bool {
	return decl.Kind == cppscan.FunctionDecl && !decl.Is(cppscan.Friend)
}

const markedVirtual = cppscan.Virtual | cppscan.Override | cppscan.Final

// hooks returns the virtual methods of the class's ancestors that have the name in any letter
// case, nearest first.
func (c *class) hooks(name string) []*cppscan.Decl {
	var found []*cppscan.Decl
	name = strings.ToLower(name)
	for _, ancestor := range c.lineage[1:] {
		found = append(found, ancestor.ownVirtuals()[name]...)
	}
	return found
}

func (c *class) ownVirtuals() map[string][]*cppscan.Decl {
	if c.virtuals == nil && c.decl != nil {
		c.virtuals = map[string][]*cppscan.Decl{}
		for _, member := range c.decl.Members {
			if isMethod(member) && member.Is(markedVirtual) {
				name := strings.ToLower(member.Name)
				c.virtuals[name] = append(c.virtuals[name], member)
			}
		}
	}
	return c.virtuals
}

// hasGeneratedMembers reports whether TableGen writes all or a part of the class.
func (c *class) hasGeneratedMembers() bool {
	return c.decl == nil || slices.ContainsFunc(c.decl.File.IncludesIn(c.decl.BodySpan), func(include cppscan.Include) bool {
		return headers.IsTableGens(include.Path)
	})
}

// mayHide reports whether the class may have a member of that name which is not among its
// Members: from a macro, from a hand-written #include, or in text that does not parse.
func (h *hierarchy) mayHide(c *class, name string) bool {
	if c.decl == nil {
		return false
	}
	file, body := c.decl.File, c.decl.BodySpan
	for use := range file.Uses(name) {
		decl := file.DeclAt(use)
		if body.Contains(use) && (decl == c.decl || decl.NameSpan != use && !decl.BodySpan.Contains(use) && (decl.Kind == cppscan.MacroDecl || decl.Broken())) {
			return true
		}
	}
	for _, include := range file.IncludesIn(body) {
		if file.DeclAt(include.Span) != c.decl {
			continue // it is in a method's body or an enum
		}
		if !headers.IsTableGens(include.Path) || slices.ContainsFunc(include.Defined, mayDeclareVirtual) {
			return true
		}
	}
	return slices.ContainsFunc(c.decl.Members, func(member *cppscan.Decl) bool {
		if member.Kind != cppscan.MacroDecl || strings.HasPrefix(member.Name, "LLVM_") {
			return false
		}
		macro := file.Macro(member.Name, member.Span.Start)
		return macro == nil || macro.Pastes() || strings.Contains(macro.Span.Text(), name)
	})
}

func mayDeclareVirtual(macro *cppscan.Macro) bool {
	return strings.Contains(macro.Span.Text(), "virtual") || strings.Contains(macro.Span.Text(), "override")
}
