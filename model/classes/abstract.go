package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/headers"
)

// Abstract is a class that leaves pure virtuals unimplemented, and that the backend makes an object of.
type Abstract struct {
	Class   *cppscan.Decl
	Made    source.Span
	Missing []PureVirtual
}

// PureVirtual is a method that a class must implement.
type PureVirtual struct {
	Hook *cppscan.Decl
	// Attempt compares it with a method of the same name, if the class has one.
	Attempt *Difference
}

func (k *checker) checkPureVirtuals(c *class) {
	var open []*cppscan.Decl
	for _, ancestor := range c.lineage[1:] {
		if ancestor.decl == nil {
			continue
		}
		for _, hook := range ancestor.decl.Members {
			if isMethod(hook) && hook.Is(cppscan.Pure) && !strings.HasPrefix(hook.Name, "~") && !hook.File.IsConditional(hook.NameSpan) &&
				!k.mayImplement(c, ancestor, hook) && !k.isExplained(c, hook) {
				open = append(open, hook)
			}
		}
	}
	// The bases of LLVM's containers are beyond us, and have no virtual methods.
	doubted := c.doubt != nil && (len(c.bases) == 0 || slices.ContainsFunc(c.lineage, func(other *class) bool { return len(other.ownVirtuals()) > 0 }))
	if len(open) == 0 && !doubted {
		return
	}
	made := k.instantiation(c)
	if !made.Valid() {
		return
	}
	if doubted {
		k.Abstract.skip(c.doubt)
	}
	fault := Abstract{Class: c.decl, Made: made}
	for _, hook := range open {
		if k.hasGeneratedBase(c) && k.reach != nil {
			generated, err := headers.GeneratorOf(k.reach.LLVM).MayWrite(hook.Name)
			if err != nil {
				k.Abstract.skip(err)
			}
			if generated || err != nil {
				continue
			}
		}
		if !k.isReportedForBase(c, hook) {
			fault.Missing = append(fault.Missing, PureVirtual{hook, k.attempt(c, hook)})
		}
	}
	if len(fault.Missing) > 0 {
		k.Abstract.add(fault)
	}
}

// mayImplement reports whether a class of c's lineage, other than owner and its ancestors, may
// override a pure virtual. One that makes it pure again is asked about in its own turn.
func (k *checker) mayImplement(c, owner *class, hook *cppscan.Decl) bool {
	others := slices.DeleteFunc(slices.Clone(c.lineage), func(other *class) bool { return slices.Contains(owner.lineage, other) })
	return slices.ContainsFunc(others, func(other *class) bool {
		_, likeness := k.match(hook, slices.DeleteFunc(other.members(hook.Name), func(d *cppscan.Decl) bool { return !isMethod(d) }))
		return likeness != different
	}) || slices.ContainsFunc(others, func(other *class) bool {
		return k.mayHide(other, hook.Name) || other.decl != nil && other.decl.File.Damage != nil
	})
}

// isExplained reports whether a failed override, or a definition with no declaration, was meant for the hook.
func (k *checker) isExplained(c *class, hook *cppscan.Decl) bool {
	inLineage := func(decl *cppscan.Decl) bool { return slices.Contains(c.lineage, k.classes[decl]) }
	return slices.ContainsFunc(k.FailedOverrides.Faults, func(d Drift) bool {
		return d.Hook != nil && d.Hook.Name == hook.Name && inLineage(d.Method.Parent) || d.Method == hook
	}) || slices.ContainsFunc(k.Strays.Faults, func(s Stray) bool { return s.Definition.Name == hook.Name && inLineage(s.Class) })
}

func (k *checker) isReportedForBase(c *class, hook *cppscan.Decl) bool {
	return slices.ContainsFunc(k.Abstract.Faults, func(a Abstract) bool {
		other := k.classes[a.Class]
		return (slices.Contains(c.lineage, other) || slices.Contains(other.lineage, c)) &&
			slices.ContainsFunc(a.Missing, func(p PureVirtual) bool { return p.Hook == hook })
	})
}

func (k *checker) attempt(c *class, hook *cppscan.Decl) *Difference {
	for _, other := range c.lineage {
		if other.decl == nil || other.decl == hook.Parent || !k.isOwn(other.decl) {
			continue
		}
		for _, method := range other.decl.Members {
			if isMethod(method) && !method.Is(cppscan.Override) && (strings.EqualFold(method.Name, hook.Name) || method.Name+"Impl" == hook.Name) {
				return k.nearest(method, []*cppscan.Decl{hook})
			}
		}
	}
	return nil
}

// instantiation returns the first place where compiled code makes an object of the class.
func (k *checker) instantiation(c *class) source.Span {
	namesakes := slices.DeleteFunc(slices.Clone(k.code.Named(c.name)), func(decl *cppscan.Decl) bool { return decl == c.decl || !isType(decl) })
	for file, use := range k.code.Uses(c.name) {
		ours := file == c.decl.File || k.isShared(c.decl)
		if !ours || slices.ContainsFunc(namesakes, func(other *cppscan.Decl) bool { return other.File == file || k.isShared(other) }) {
			continue
		}
		if k.includes.Compiled(use) && file.MacroAt(use) == nil && makesObject(use) {
			return use
		}
	}
	return source.Span{}
}

// makesObject reports whether the name of a class stands after `new`, as the argument of a template
// that makes one, or as the type of a variable.
func makesObject(use source.Span) bool {
	before, after := cppscan.TokenBefore(use), cppscan.TokenAfter(use)
	if before.Text() == "::" {
		before = cppscan.TokenBefore(cppscan.TokenBefore(before))
	}
	switch next := after.Text(); {
	case next == "::" || next == "*" || next == "&":
		return false
	case before.Text() == "new" || before.Text() == ")" && next == "(" && followsPlacementNew(before):
		return true
	case before.Text() == "<":
		template := cppscan.TokenBefore(before).Text()
		return next == ">" && (template == "make_unique" || template == "make_shared" || strings.HasPrefix(template, "Register") && !strings.HasSuffix(template, "Fn"))
	case before.Text() == "(":
		return next == "," && slices.Contains([]string{"INITIALIZE_PASS", "INITIALIZE_PASS_END"}, cppscan.TokenBefore(before).Text())
	case slices.Contains([]string{"class", "struct", "friend", "extern", "public", "typedef"}, before.Text()) || cppscan.IsMacroName(before.Text()):
		return false
	default:
		ends := cppscan.TokenAfter(after).Text()
		return isName(next) && next != "final" && next != "const" && (ends == ";" || ends == "{" || ends == "(")
	}
}

func followsPlacementNew(closing source.Span) bool {
	line := closing.File.LineSpan(closing.Line())
	return strings.Contains(line.To(closing).Text(), "new (")
}

func isName(token string) bool {
	return token != "" && (token[0] == '_' || token[0]|0x20 >= 'a' && token[0]|0x20 <= 'z')
}
