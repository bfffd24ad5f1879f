package generated

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/tdscan"
)

// Names is how the qualified names in a backend's C++ agree with its records.
type Names struct {
	Undefined  []*Undefined
	Namespaces []*WrongNamespace
	// Unknown is set when some name could not be called undefined.
	Unknown error

	uses map[*cppscan.File][]use // the first of each reference, in order
}

// Undefined is a Scope::Name that nothing declares.
type Undefined struct {
	Scope, Name string
	Use         source.Span // the first, with its scope
	// Home is the namespace in which a record does have the name, and Noun says what it is there.
	Home, Noun string
	// Class is that of the record that a name with no scope would come from.
	Class string
	// Record has the name and becomes no enumerator. It may be nil.
	Record  *tdscan.Record
	Nearest string
}

// Spelt returns a name in the same scope.
func (u *Undefined) Spelt(name string) string { return strings.TrimPrefix(u.Scope+"::"+name, "::") }

// isLikeRecord reports whether the name was clearly meant for a record's.
func (u *Undefined) isLikeRecord() bool {
	return u.Noun != "" || strings.Contains(u.Name, families[classes].suffix) || u.Nearest != "" && u.Name != strings.ToUpper(u.Name)
}

// reference is what a Scope::Name turns out to be.
type reference struct {
	scope, name string
	first       source.Span
	target      *Target
	family      family
	// isInPlace says that the scope is where TableGen declares the name, or is meant to.
	isInPlace bool
}

type use struct {
	*reference
	source.Span
}

// Names checks every name that is qualified by a namespace of the target's.
func (m *Model) Names() *Names { return m.names() }

func (m *Model) checkNames() *Names {
	n := &Names{uses: map[*cppscan.File][]use{}}
	var open []*reference
	for _, ref := range n.collect(m) {
		if s := m.scopeOf(ref.scope); !s.isOpen && !s.words[ref.name] {
			open = append(open, ref)
		}
	}
	for _, t := range m.Targets {
		n.place(t, open)
	}
	for _, ref := range open {
		if ref.isInPlace || m.mayExist(ref) {
			continue
		}
		if err := m.doubt(); err != nil {
			n.Unknown = err
			break
		}
		undefined := m.explain(ref)
		if !undefined.isLikeRecord() && (m.hasOwnGenerator() || m.llvmGenerates(ref.scope)) {
			n.Unknown = model.Unknownf("%s::%s may be in a generated file whose content is not known", ref.scope, ref.name)
			continue
		}
		n.Undefined = append(n.Undefined, undefined)
	}
	n.checkBare(m)
	return n
}

// scopes returns the namespaces in which the records are, and those in which they may be expected.
func (m *Model) scopes() []string {
	name := m.backend.Name
	all := []string{name, strings.ToUpper(name), strings.ToUpper(name[:1]) + strings.ToLower(name[1:]), name + "ISD"}
	for _, t := range m.Targets {
		all = append(all, t.Name, t.Def.Name(), t.nodeScope())
		for _, f := range namespaced {
			if records := t.own(f); len(records) > 0 {
				all = append(all, text(records[0], "Namespace"), text(records[len(records)-1], "Namespace"))
			}
		}
		for _, node := range t.Own("SDNode") {
			if scope, _, _ := strings.Cut(text(node, "Opcode"), "::"); strings.HasSuffix(scope, "ISD") && scope != "ISD" && !slices.Contains(all, scope) {
				all = append(all, scope)
			}
		}
		for _, step := range t.Steps {
			if prefix, _, ok := strings.Cut(filepath.Base(step.Output.Name), "Gen"); ok {
				all = append(all, prefix)
			}
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(scope string) bool { return scope == "" || scope == "llvm" || scope == "TargetOpcode" })
}

// collect finds the references. It leaves out functions and nested scopes, which no record is.
func (n *Names) collect(m *Model) []*reference {
	type entry struct {
		*reference
		lastFile *cppscan.File
	}
	var all []*reference
	for _, scope := range m.scopes() {
		byName := map[string]*entry{}
		for _, file := range m.certain {
			for name := range file.UsesIn(scope) {
				seen := byName[name.Text()]
				if seen != nil && seen.lastFile == file {
					continue
				}
				whole, after := qualifier(name).To(name), cppscan.TokenAfter(name).Text()
				if outer := qualifier(whole).Text(); after == "::" || after == "(" || after == "<" && name.Text()[0] >= 'a' ||
					outer != "" && outer != "llvm" || !isCode(file, name) || isNamespaceName(whole) {
					continue
				}
				if seen == nil {
					seen = &entry{reference: &reference{scope: scope, name: name.Text(), first: whole}}
					byName[seen.name], all = seen, append(all, seen.reference)
				}
				seen.lastFile, n.uses[file] = file, append(n.uses[file], use{seen.reference, whole})
			}
		}
	}
	return all
}

// isNamespaceName reports whether a qualified name is that of a namespace, in a definition, a directive or an alias.
func isNamespaceName(whole source.Span) bool {
	line := whole.File.Text[whole.Lines().Start:whole.Start]
	return strings.Contains(line, "namespace ")
}

// place finds the references to the target's records, and tells which are in the right namespace.
func (n *Names) place(t *Target, references []*reference) {
	var byFamily [len(families)][]*reference
	for _, ref := range references {
		if f := t.familyOf(ref.scope, ref.name); f != noFamily && !ref.isInPlace && (!strings.HasSuffix(ref.scope, "ISD") || f == nodes) {
			byFamily[f] = append(byFamily[f], ref)
		}
	}
	// Another target of the backend may have records of the same names, in a namespace of its own.
	for f, refs := range byFamily {
		byFamily[f] = slices.DeleteFunc(refs, func(ref *reference) bool { return t.isAnothers(ref, family(f)) })
	}
	t.homes[features], t.homes[nodes] = t.Name, t.nodeScope()
	for _, f := range namespaced {
		refs := byFamily[f]
		if f == registers {
			refs = slices.Concat(refs, byFamily[classIDs])
		}
		t.homes[f] = n.checkNamespace(t, f, refs)
	}
	t.homes[classIDs] = t.homes[registers]
	for f, refs := range byFamily {
		for _, ref := range refs {
			ref.target, ref.family = t, family(f)
			ref.isInPlace = t.homes[f] == unknownHome || slices.Contains(t.model.scopeOf(ref.scope).sees, t.homes[f])
		}
	}
}

func (t *Target) isAnothers(ref *reference, f family) bool {
	return ref.scope != t.Name && slices.ContainsFunc(t.model.Targets, func(other *Target) bool {
		return other != t && other.Name == ref.scope && other.familyOf(ref.scope, ref.name) == f
	})
}

// mayExist tries, from the cheapest on, all that may declare a name that no family has in place.
func (m *Model) mayExist(ref *reference) bool {
	isNode := strings.HasSuffix(ref.scope, "ISD")
	for _, t := range m.Targets {
		if ref.target == nil && (!isNode && t.mayDerive(ref.name) || slices.Contains(usualNames, ref.name) || t.mayHaveNode(ref.scope, ref.name)) ||
			slices.ContainsFunc(t.Problems(), func(p tdscan.Problem) bool { return isSameRecord(p.Subject, ref.name) }) {
			return true
		}
	}
	if m.mayBeSpliced(ref.name) || slices.ContainsFunc(m.scopeOf(ref.scope).sees, func(scope string) bool { return m.llvmMayDeclare(scope, ref.name) }) {
		return true
	}
	// A short name, or one in capitals alone, is some word of the emitters' by chance.
	const shortest = 8
	if len(ref.name) < shortest || ref.name == strings.ToUpper(ref.name) && !strings.Contains(ref.name, "_") || ref.target != nil {
		return false
	}
	may, _ := m.emitter.MayWrite(ref.name)
	return may
}

// isSameRecord reports whether name is what a record of that name becomes.
func isSameRecord(record, name string) bool {
	return name == record || name == record+families[classes].suffix || name == record+families[classIDs].suffix
}

// doubt returns an unknown if a declaration or a record may have been lost.
func (m *Model) doubt() error {
	if err := m.Incomplete(); err != nil {
		return err
	}
	return m.code.Damaged()
}

func (m *Model) explain(ref *reference) *Undefined {
	undefined := &Undefined{Scope: ref.scope, Name: ref.name, Use: ref.first}
	if t := ref.target; t != nil {
		undefined.Home, undefined.Noun = t.homes[ref.family], families[ref.family].noun
		return undefined
	}
	candidates := slices.Collect(maps.Keys(m.scopeOf(ref.scope).words))
	for _, t := range m.Targets {
		if record := t.Record(ref.name); record != nil && slices.ContainsFunc(nameless, record.IsA) && !strings.HasSuffix(ref.scope, "ISD") {
			undefined.Record = record
		}
		for f, home := range t.homes {
			if home == ref.scope {
				candidates = append(candidates, t.namesIn(family(f))...)
			}
		}
	}
	// A suffix that all share is no sign of likeness.
	stem, suffix := ref.name, ""
	for _, f := range []family{classes, classIDs} {
		if cut, ok := strings.CutSuffix(ref.name, families[f].suffix); ok {
			stem, suffix = cut, families[f].suffix
		}
	}
	stems := func(yield func(string) bool) {
		for _, candidate := range candidates {
			if cut, ok := strings.CutSuffix(candidate, suffix); ok && !yield(cut) {
				return
			}
		}
	}
	if nearest, ok := diag.Nearest(stem, stems); ok {
		undefined.Nearest = nearest + suffix
	}
	return undefined
}

// Uses returns every use of an undefined name, with its scope.
func (m *Model) Uses(undefined *Undefined) []source.Span {
	var all []source.Span
	for _, name := range m.code.Uses(undefined.Name) {
		if scope := qualifier(name); scope.Text() == undefined.Scope {
			all = append(all, scope.To(name))
		}
	}
	return all
}
