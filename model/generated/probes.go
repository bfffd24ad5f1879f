package generated

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/tdscan"
)

// firstUse returns the first use of a word, in a declaration that is compiled, that accept takes.
func firstUse(file *cppscan.File, word string, accept func(*cppscan.Decl, source.Span) bool) source.Span {
	for use := range file.Uses(word) {
		if decl := file.DeclAt(use); decl != nil && isCode(file, use) && accept(decl, use) {
			return use
		}
	}
	return source.Span{}
}

// usedInCode returns a use of a function or a table that is no declaration of it, unless the
// backend defines one of that name by hand.
func (m *Model) usedInCode(file *cppscan.File, name string, accept func(source.Span) bool) source.Span {
	use := firstUse(file, name, func(decl *cppscan.Decl, use source.Span) bool {
		return decl.NameSpan != use && decl.Kind != cppscan.MacroDecl && accept(use)
	})
	isDefinition := func(decl *cppscan.Decl) bool { return decl.BodySpan.Valid() || decl.Kind != cppscan.FunctionDecl }
	if !use.Valid() || slices.ContainsFunc(m.code.Named(name), isDefinition) || m.code.MayHideIn(name) != nil {
		return source.Span{}
	}
	return use
}

func mentions(pattern string) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		return t.model.usedInCode(file, t.spell(pattern), func(source.Span) bool { return true })
	}
}

// calls finds a call that is on no other object. If the backend has several targets, it cannot
// tell whose a function with no <T> in its name is, and finds none.
func calls(pattern string) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		name := t.spell(pattern)
		if name == pattern && t != t.model.Targets[0] {
			return source.Span{}
		}
		return t.model.usedInCode(file, name, func(use source.Span) bool {
			before := cppscan.TokenBefore(use).Text()
			return cppscan.TokenAfter(use).Text() == "(" && before != "->" && (before != "." || file.Source.Text[use.Start-1] != '.')
		})
	}
}

// callsRecord finds a use of a function that is named after a record of a class. A nil accept takes all.
func callsRecord(class string, accept func(*tdscan.Record) bool) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		for _, record := range t.Derived(class) {
			if use := t.model.usedInCode(file, record.Name(), func(source.Span) bool { return accept == nil || accept(record) }); use.Valid() {
				return use
			}
		}
		return source.Span{}
	}
}

// derives finds a class that has the generated one as a base.
func derives(pattern string) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		name := t.spell(pattern)
		return firstUse(file, name, func(decl *cppscan.Decl, use source.Span) bool {
			return decl.Kind == cppscan.ClassDecl && !decl.BodySpan.Contains(use) && t.model.code.Class(name) == nil
		})
	}
}

// constructs finds the out-of-line constructor of a class that derives from the generated one.
func constructs(pattern string) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		base := t.spell(pattern)
		for _, class := range t.model.code.Subclasses(base) {
			for _, decl := range file.Named(class.Name) {
				if decl.Qualifier == class.Name && isCode(file, decl.Span) && len(t.model.code.Methods(base, base)) == 0 {
					return decl.NameSpan
				}
			}
		}
		return source.Span{}
	}
}

// namesOf finds a qualified name that a record of one of the families becomes.
func namesOf(families ...family) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		for _, use := range t.model.names().uses[file] {
			if use.target == t && use.isInPlace && slices.Contains(families, use.family) {
				return use.Span
			}
		}
		return source.Span{}
	}
}

// nested finds a use of a scope that TableGen nests in that of the instructions.
func nested(name string) probe {
	return func(t *Target, file *cppscan.File) source.Span {
		return firstUse(file, name, func(_ *cppscan.Decl, use source.Span) bool {
			return cppscan.TokenAfter(use).Text() == "::" && qualifier(use).Text() == t.Namespace() && !t.model.declaresScope(name)
		})
	}
}

func verifiesPredicates(t *Target, file *cppscan.File) source.Span {
	return t.model.usedInCode(file, "verifyInstructionPredicates", func(use source.Span) bool { return qualifier(use).Text() == t.Name+"_MC" })
}

// makesParser finds the registration of a parser whose vtable has the matcher's methods.
func makesParser(t *Target, file *cppscan.File) source.Span {
	if t != t.model.Targets[0] || !file.Mentions("GET_ASSEMBLER_HEADER") {
		return source.Span{}
	}
	return t.model.usedInCode(file, "RegisterMCAsmParser", func(source.Span) bool { return len(t.model.code.Named("convertToMapAndConstraints")) == 0 })
}

// qualifier returns the X of `X::name`, or an empty span.
func qualifier(name source.Span) source.Span {
	if colons := cppscan.TokenBefore(name); colons.Text() == "::" {
		return cppscan.TokenBefore(colons)
	}
	return name.Before()
}
