package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/headers"
	"backendlint/model/names"
)

// Drift is a method that was meant to override a hook, and does not.
type Drift struct {
	Method *cppscan.Decl
	// Hook is the virtual method that it is closest to. It is nil when no base class has one of a like name.
	Hook *cppscan.Decl
	// Difference is from Hook. It is nil when there is none, or when either does not parse.
	Difference *Difference
	// NonVirtual is a base class's method of the same name, when there is no Hook.
	NonVirtual *cppscan.Decl
	// Unimplemented says that the hook's default stops llc.
	Unimplemented bool
}

func (k *checker) checkOverrides(c *class) {
	for _, method := range c.decl.Members {
		if !isMethod(method) || method.Name == c.name || strings.HasPrefix(method.Name, "~") || method.Is(cppscan.Template) {
			continue
		}
		marked := method.Is(cppscan.Override) || method.Is(cppscan.Final) && !method.Is(cppscan.Virtual)
		hooks := c.hooks(method.Name)
		if len(hooks) == 0 && !marked || !k.includes.Compiled(method.NameSpan) {
			continue
		}
		switch hook, likeness := k.match(method, named(hooks, method.Name)); {
		case likeness == same && k.resultConflicts(method, hook, true):
			k.FailedOverrides.add(k.drift(c, method, []*cppscan.Decl{hook}))
		case likeness == same:
		case likeness == undecided && marked && !k.usesMissingType(method):
			k.FailedOverrides.skip(k.unclear(method, "the parameter types of "+method.Name+" could not be resolved"))
		case likeness == undecided:
		case !marked:
			k.checkSilentDrift(c, method, hooks)
		case c.doubt != nil:
			k.FailedOverrides.skip(c.doubt)
		case slices.ContainsFunc(c.lineage[1:], func(ancestor *class) bool { return k.mayHide(ancestor, method.Name) }):
			k.FailedOverrides.skip(k.unclear(method, "a macro may declare "+method.Name+" in a base class"))
		default:
			k.FailedOverrides.add(k.drift(c, method, hooks))
		}
	}
}

func named(decls []*cppscan.Decl, name string) []*cppscan.Decl {
	return slices.DeleteFunc(slices.Clone(decls), func(decl *cppscan.Decl) bool { return decl.Name != name })
}

func (k *checker) drift(c *class, method *cppscan.Decl, hooks []*cppscan.Decl) Drift {
	d := Drift{Method: method}
	for _, ancestor := range slices.Backward(c.lineage[1:]) {
		if members := ancestor.members(method.Name); len(members) > 0 && len(hooks) == 0 && isMethod(members[0]) {
			d.NonVirtual = members[0]
		}
	}
	if len(hooks) == 0 {
		hooks = k.successors(c, method)
	}
	if open := k.notOverridden(c, hooks); len(open) > 0 {
		hooks = open
	}
	if d.Difference = k.nearest(method, hooks); d.Difference != nil {
		d.Hook = d.Difference.Theirs.Decl
	} else if len(hooks) > 0 {
		d.Hook = hooks[0]
	}
	return d
}

// renamedHooks names the hook that took the place of one, where the names are not alike.
// An entry counts only if a base class has the new one.
var renamedHooks = map[string]string{
	"isReallyTriviallyReMaterializable": "isReMaterializableImpl",
	"fixupNeedsRelaxation":              "fixupNeedsRelaxationAdvanced",
}

// successors returns the hooks that a method of an unknown name may have been meant for: one with
// a like name, or the same name with a part added or taken away, as hasFP became hasFPImpl.
func (k *checker) successors(c *class, method *cppscan.Decl) []*cppscan.Decl {
	var open []string
	for _, ancestor := range c.lineage[1:] {
		for _, hooks := range ancestor.ownVirtuals() {
			if len(c.members(hooks[0].Name)) == 0 {
				open = append(open, hooks[0].Name)
			}
		}
	}
	slices.Sort(open)
	if nearest, ok := diag.Nearest(method.Name, slices.Values(open)); ok {
		return c.hooks(nearest)
	}
	for _, name := range open {
		if name == method.Name+"Impl" || name+"Impl" == method.Name || name == renamedHooks[method.Name] {
			return c.hooks(name)
		}
	}
	for _, name := range open {
		if strings.HasPrefix(name, method.Name) || strings.HasPrefix(method.Name, name) {
			if hook, likeness := k.match(method, c.hooks(name)); likeness == same {
				return []*cppscan.Decl{hook}
			}
		}
	}
	return nil
}

// notOverridden returns the hooks that no class of the backend in c's lineage overrides, or may.
func (k *checker) notOverridden(c *class, hooks []*cppscan.Decl) []*cppscan.Decl {
	return slices.DeleteFunc(slices.Clone(hooks), func(hook *cppscan.Decl) bool {
		return slices.ContainsFunc(c.lineage, func(other *class) bool {
			if other.decl == nil || other.decl == hook.Parent || !k.isOwn(other.decl) {
				return false
			}
			_, likeness := k.match(hook, other.members(hook.Name))
			return likeness != different
		})
	})
}

// checkSilentDrift looks at a method without `override` that has a hook's name and not its signature.
func (k *checker) checkSilentDrift(c *class, method *cppscan.Decl, hooks []*cppscan.Decl) {
	if method.Is(cppscan.Static) || c.doubt != nil || slices.ContainsFunc(hooks, k.isOwn) {
		return
	}
	// An overload stands beside an override, or beside a `using` that keeps the hook in view.
	open := k.notOverridden(c, hooks)
	if len(open) < len(hooks) || slices.ContainsFunc(c.members(method.Name), func(d *cppscan.Decl) bool { return d.Kind == cppscan.UsingDecl }) {
		return
	}
	// A base class may have a plain method of this very name and signature, which this one hides.
	for _, ancestor := range c.lineage[1:] {
		if _, likeness := k.match(method, slices.DeleteFunc(ancestor.members(method.Name), func(d *cppscan.Decl) bool { return !isMethod(d) })); likeness != different {
			return
		}
	}
	d := k.drift(c, method, hooks)
	if d.Difference == nil || d.Hook.Is(cppscan.Final) || firstStatement(method) == "}" && firstStatement(d.Hook) == "}" {
		return
	}
	d.Unimplemented = firstStatement(d.Hook) == "llvm_unreachable" || firstStatement(d.Hook) == "report_fatal_error"
	if d.isEvident() || !k.isCalled(method) && d.isPlausible() {
		k.SilentDrifts.add(d)
	}
}

// firstStatement returns the first token of a method's body: "}" if that is empty, "" if it has none.
func firstStatement(method *cppscan.Decl) string {
	body := method.BodySpan
	if !body.Valid() {
		return ""
	}
	return cppscan.TokenAfter(body.File.Span(body.Start, body.Start+1)).Text()
}

// isPlausible reports whether the method has more in common with the hook than its name.
func (d Drift) isPlausible() bool {
	mine, theirs := len(d.Difference.Mine.Params), len(d.Difference.Theirs.Params)
	kept := mine - len(d.Difference.Extra)
	return kept > 0 || mine == theirs || min(mine, theirs) == 0 && max(mine, theirs) <= 2
}

// isEvident reports whether the method is meant for the hook even though the backend calls it.
func (d Drift) isEvident() bool {
	kept := len(d.Difference.Mine.Params) - len(d.Difference.Extra)
	differsInConstAlone := d.Difference.size() == 0 && d.Method.Name == d.Hook.Name && !d.Difference.Result
	return differsInConstAlone || d.Unimplemented && kept*2 >= len(d.Difference.Theirs.Params) && kept > 0
}

// isCalled reports whether the method may be a helper: the backend or its records use the name
// other than to declare it, or to call a base class's.
func (k *checker) isCalled(method *cppscan.Decl) bool {
	for file, use := range k.code.Uses(method.Name) {
		if decl := file.DeclAt(use); decl == nil || decl.NameSpan != use && (decl.Name != method.Name || cppscan.TokenBefore(use).Text() != "::") {
			return true
		}
	}
	return k.inRecords(method.Name) || k.generatorMay((*headers.Generator).MayWrite, method.Name)
}

// keepRealDrifts drops the silent drifts that another fault stands for, and leftover declarations.
func (k *checker) keepRealDrifts() {
	k.SilentDrifts.Faults = slices.DeleteFunc(k.SilentDrifts.Faults, func(d Drift) bool {
		return !d.Method.BodySpan.Valid() && k.definitions[d.Method] == nil ||
			slices.ContainsFunc(k.Strays.Faults, func(s Stray) bool { return s.Declaration == d.Method }) ||
			slices.ContainsFunc(k.Abstract.Faults, func(a Abstract) bool {
				return slices.ContainsFunc(a.Missing, func(p PureVirtual) bool { return p.Attempt != nil && p.Attempt.Mine.Decl == d.Method })
			})
	})
}

func (k *checker) isFailedOverride(method *cppscan.Decl) bool {
	return slices.ContainsFunc(k.FailedOverrides.Faults, func(d Drift) bool { return d.Method == method })
}

func (h *hierarchy) inRecords(name string) bool {
	all, err := names.Of(h.backend)
	return err != nil || all.InRecords(name)
}

// generatorMay asks this LLVM's TableGen, and takes no answer for yes.
func (h *hierarchy) generatorMay(ask func(*headers.Generator, string) (bool, error), name string) bool {
	if h.reach == nil {
		return true
	}
	may, err := ask(headers.GeneratorOf(h.reach.LLVM), name)
	return may || err != nil
}
