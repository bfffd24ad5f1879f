package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
)

// fit is how well a declaration suits a name that is written somewhere. Greater is better.
type fit int

const (
	unfit        fit = iota
	declaredOnly     // a forward declaration
	elsewhere        // in a namespace that a `using namespace` may have opened
	enclosing        // in an enclosing namespace
	alongside        // in the very namespace
	sameFile
)

// lookup returns the class, enum or alias that scope::name means where from stands. It is nil
// when there is none, or when there are several that fit equally.
func (h *hierarchy) lookup(scope, name string, from *cppscan.Decl) *cppscan.Decl {
	if scope == "std" || isTemplateParameter(name, from) || isTemplateParameter(scope, from) {
		return nil
	}
	if scope == "" {
		for outer := h.enclosingClass(from); outer != nil; outer = h.enclosingClass(outer.decl) {
			if member := h.memberType(outer, name, from); member != nil {
				return member
			}
		}
	} else if scope != "llvm" && !h.isNamespace(scope) {
		if outer := h.resolve(cppscan.Spelling(scope), from); outer != nil {
			return h.memberType(outer, name, from)
		}
		return nil
	}
	var best *cppscan.Decl
	bestFit, tied := unfit, false
	consider := func(decl *cppscan.Decl) {
		switch f := h.fitOf(decl, scope, from); {
		case f > bestFit:
			best, bestFit, tied = decl, f, false
		case f == bestFit && f > declaredOnly && decl != best:
			tied = true
		}
	}
	for _, decl := range h.code.Named(name) {
		consider(decl)
	}
	enough := enclosing
	if from != nil && strings.Contains(from.Namespace, "::") && best == nil {
		enough = alongside
	}
	if bestFit < enough && h.reach != nil {
		for decl := range h.reach.Decls(name, cppscan.Defined|cppscan.Aliased) {
			if consider(decl); bestFit >= enough {
				break
			}
		}
	}
	if tied {
		return nil
	}
	return best
}

func isType(decl *cppscan.Decl) bool {
	return decl.Kind == cppscan.ClassDecl || decl.Kind == cppscan.EnumDecl || decl.Kind == cppscan.AliasDecl
}

func (h *hierarchy) fitOf(decl *cppscan.Decl, scope string, from *cppscan.Decl) fit {
	here := ""
	if from != nil {
		here = from.Namespace
	}
	switch own := h.isOwn(decl); {
	case decl == from || decl.Parent != nil || decl.Qualifier != "" || decl.Is(cppscan.Friend),
		scope != "" && !strings.HasSuffix("::"+decl.Namespace, "::"+scope),
		own && (from == nil || !h.isOwn(from) || decl.File != from.File && !h.isShared(decl)):
		return unfit
	case decl.Kind == cppscan.ForwardDecl:
		return declaredOnly
	case !isType(decl):
		return unfit
	case own && decl.File == from.File && (decl.Namespace == here || decl.Namespace == ""):
		return sameFile
	case scope != "" || decl.Namespace == here:
		return alongside
	case decl.Namespace == "" || decl.Namespace == "llvm" || strings.HasPrefix(here, decl.Namespace+"::"):
		return enclosing
	}
	return elsewhere
}

// isNamespace tells a namespace from a class without a search for the class that cannot succeed.
func (h *hierarchy) isNamespace(name string) bool {
	if slices.ContainsFunc(h.code.Named(name), isType) || h.reach == nil || len(h.reach.Namesakes(name)) > 0 {
		return false
	}
	for _, file := range h.code.Files {
		for use := range file.Uses(name) {
			if cppscan.TokenAfter(use).Text() == "{" {
				return true
			}
		}
	}
	for header := range h.reach.With(name, cppscan.Defined|cppscan.Aliased) {
		return slices.ContainsFunc(header.Regions, func(region cppscan.Region) bool { return region.Name == name && region.Namespace })
	}
	return false
}

// enclosingClass returns the class that decl is a member of, in it or out of line.
func (h *hierarchy) enclosingClass(decl *cppscan.Decl) *class {
	switch {
	case decl == nil:
		return nil
	case decl.Parent != nil:
		return h.classOf(decl.Parent)
	}
	if owners := h.ownersOf(decl); len(owners) == 1 {
		return h.classOf(owners[0])
	}
	return nil
}

// ownersOf returns the backend's classes that an out-of-line definition may belong to.
func (h *hierarchy) ownersOf(definition *cppscan.Decl) []*cppscan.Decl {
	if definition.Qualifier == "" || definition.Qualifier == definition.Name && definition.Kind == cppscan.ClassDecl {
		return nil
	}
	var owners []*cppscan.Decl
	for _, decl := range h.code.Named(definition.Qualifier) {
		if decl.Kind == cppscan.ClassDecl && decl.Span.Compare(definition.Span) != 0 &&
			(decl.File == definition.File && decl.Span.Start < definition.Span.Start || decl.File != definition.File && h.isShared(decl)) {
			owners = append(owners, decl)
		}
	}
	return owners
}

func (h *hierarchy) memberType(c *class, name string, from *cppscan.Decl) *cppscan.Decl {
	for _, ancestor := range c.lineage {
		for _, member := range ancestor.members(name) {
			if isType(member) && member != from {
				return member
			}
			if member.Kind != cppscan.ForwardDecl {
				continue
			}
			for _, outside := range slices.Concat(member.File.Named(name), h.code.Named(name)) {
				if isType(outside) && outside.Qualifier == ancestor.name {
					return outside
				}
			}
			return member
		}
	}
	return nil
}

func isTemplateParameter(name string, from *cppscan.Decl) bool {
	for ; from != nil && name != ""; from = from.Parent {
		if !from.Is(cppscan.Template) {
			continue
		}
		before := from.Span.To(from.NameSpan.Before()).Text()
		for range cppscan.WholeWords(before[:strings.LastIndexByte(before, '>')+1], name) {
			return true
		}
	}
	return false
}
