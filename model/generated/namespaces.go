package generated

import (
	"slices"

	"backendlint/internal/source"
	"backendlint/tdscan"
)

// WrongNamespace is some records of one kind whose Namespace is not that of the others, or not
// the one in which C++ looks for them.
type WrongNamespace struct {
	Noun      string // "register"
	Has, Want string
	Records   []*tdscan.Record
	// Use is a name in C++ that needs Want. It is the zero Span if only the other records do.
	Use source.Span
}

// namespaced are the families whose records have a Namespace.
var namespaced = []family{registers, classes, subRegisters, instructions}

// unknownHome stands for a namespace that is not known. Every use counts as in place.
const unknownHome = "?"

// group is the records of a family that have the same Namespace.
type group struct {
	namespace string
	records   []*tdscan.Record
}

// own returns the backend's records of a family.
func (t *Target) own(f family) []*tdscan.Record {
	records := t.Own(families[f].class)
	if f == instructions {
		return slices.DeleteFunc(records, (*tdscan.Record).Anonymous)
	}
	return records
}

func (t *Target) groupsOf(f family) ([]*group, bool) {
	var groups []*group
	for _, record := range t.own(f) {
		namespace, state := record.Text("Namespace")
		switch {
		case state != tdscan.Present:
			return nil, false
		case f == instructions && namespace == "TargetOpcode":
			continue
		}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.namespace == namespace })
		if i < 0 {
			i, groups = len(groups), append(groups, &group{namespace: namespace})
		}
		groups[i].records = append(groups[i].records, record)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return len(b.records) - len(a.records) })
	return groups, len(groups) > 0
}

// checkNamespace returns the namespace that a family is meant to be in, and notes the records that are not.
func (n *Names) checkNamespace(t *Target, f family, refs []*reference) string {
	groups, known := t.groupsOf(f)
	// An instruction with no Namespace is a mistake that TableGen itself refuses.
	if !known || f == instructions && slices.ContainsFunc(groups, func(g *group) bool { return g.namespace == "" }) {
		return unknownHome
	}
	want, use := t.wantedNamespace(groups, refs)
	for _, g := range groups {
		if g.namespace == want {
			continue
		}
		isAlone := len(groups) == 1
		if !isAlone && !t.showsOwnNamespace(f, g) {
			continue
		}
		if t.Incomplete() != nil || !t.isIncluded(f) {
			return unknownHome
		}
		n.Namespaces = append(n.Namespaces, &WrongNamespace{families[f].noun, g.namespace, want, g.records, use})
	}
	return want
}

// wantedNamespace is the largest group's that C++ uses; else the one that C++ uses; else the largest group's.
func (t *Target) wantedNamespace(groups []*group, refs []*reference) (string, source.Span) {
	for _, g := range groups {
		for _, ref := range refs {
			if slices.Contains(t.model.scopeOf(ref.scope).sees, g.namespace) {
				return g.namespace, ref.first
			}
		}
	}
	for _, ref := range refs {
		if !t.model.mayBeSpliced(ref.name) && !t.model.llvmMayDeclare(ref.scope, ref.name) {
			return ref.scope, ref.first
		}
	}
	if i := slices.IndexFunc(groups, func(g *group) bool { return g.namespace == t.Name }); i >= 0 {
		return t.Name, source.Span{}
	}
	return groups[0].namespace, source.Span{}
}

// showsOwnNamespace reports whether generated code names some record of a group by the record's
// own Namespace. The enum is declared in that of the first record alone.
func (t *Target) showsOwnNamespace(f family, g *group) bool {
	switch f {
	case subRegisters:
		return false
	case instructions:
		selects, _ := t.compiled(dagISel, "")
		encodes, _ := t.compiled(codeEmitter, "")
		return slices.ContainsFunc(g.records, func(inst *tdscan.Record) bool {
			pattern, _ := inst.List("Pattern")
			return len(selects) > 0 && len(pattern) > 0 || len(encodes) > 0 && !is(inst, "isPseudo")
		})
	}
	if f == classes {
		units, _ := t.compiled(registerInfo, "GET_REGINFO_TARGET_DESC")
		return len(units) > 0
	}
	// The table of register units names each register that has no parts.
	units, _ := t.compiled(registerInfo, "GET_REGINFO_MC_DESC")
	return len(units) > 0 && slices.ContainsFunc(g.records, func(register *tdscan.Record) bool {
		parts, state := register.List("SubRegs")
		return state == tdscan.Present && len(parts) == 0
	})
}

// isIncluded reports whether the file that declares a family is compiled at all.
func (t *Target) isIncluded(f family) bool {
	generator := registerInfo
	if f == instructions {
		generator = instrInfo
	}
	units, _ := t.compiled(generator, "")
	return len(units) > 0
}
