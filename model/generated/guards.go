package generated

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
)

// Guards is what is wrong with the way in which a backend asks for the sections of its generated files.
type Guards struct {
	Missing []*MissingSection
	// Idle holds the guards that select nothing, where nothing is missed.
	Idle    []Request
	Doubled []Doubled
	// Unknown is set when the LLVM does not tell which guards it has.
	Unknown error
}

// Section is a part of a generated file.
type Section struct {
	File  string // as an #include names it
	Guard string // empty for what no guard encloses
	Holds string
}

// MissingSection is a section that code needs and does not get.
type MissingSection struct {
	Section
	Need source.Span
	// AtLink says that any one source may ask for it. Otherwise Source has to.
	AtLink bool
	Source *cppscan.File
	// Stray is the macro that stands in place of the guard, if one does.
	Stray *Request
	// Home is the #include that the guard belongs before, if that is clear. IsBare says that it has no guard.
	Home   *Request
	IsBare bool
	// Header asks for the section, and Source does not include it. It may be nil.
	Header *cppscan.File
}

// Doubled is a section that is compiled twice.
type Doubled struct {
	Section
	First, Second Request
	// Sources are the two that have it; they are the same for a section that one source has twice.
	Sources [2]*cppscan.File
}

// Guards checks the sections of every target.
func (m *Model) Guards() *Guards { return m.guards() }

func (m *Model) checkGuards() *Guards {
	g := &Guards{}
	for _, t := range m.Targets {
		for _, s := range t.sections() {
			if doubled, ok := t.doubled(s); ok {
				g.Doubled = append(g.Doubled, doubled)
			}
			missing := t.missing(s)
			if missing == nil || slices.ContainsFunc(g.Missing, func(other *MissingSection) bool { return isSameLack(missing, other) }) {
				continue
			}
			offered := true
			if s.guard != "" && s.generator != searchableTables {
				var err error
				if offered, err = m.emitter.MayWrite(s.guard); err != nil {
					g.Unknown = err
				}
			}
			if offered {
				g.Missing = append(g.Missing, missing)
			}
		}
	}
	for _, stray := range m.idleGuards(g.Missing) {
		// This macro has a body to be called with, so one that is like it is no leftover.
		if _, isLike := diag.Nearest(stray.Guard(), slices.Values([]string{fieldsGuard})); isLike && stray.Macro.TakesArgs && stray.Certain {
			section := Section{File: stray.Path, Guard: fieldsGuard, Holds: "the fields or getters of the features"}
			g.Missing = append(g.Missing, &MissingSection{Section: section, Need: stray.Span, Source: stray.From, Stray: &stray})
		} else if !stray.Macro.TakesArgs {
			g.Idle = append(g.Idle, stray)
		}
	}
	return g
}

// isSameLack reports whether one #include that is left out explains both.
func isSameLack(a, b *MissingSection) bool {
	return a.File == b.File && (a.Guard == "" || b.Guard == "") && (a.Need == b.Need || b.Guard == "") || a.Header != nil && a.Header == b.Header
}

func (t *Target) describe(s *section) Section {
	return Section{File: filepath.Base(t.Step(s.generator).Output.Name), Guard: s.guard, Holds: t.spell(s.holds)}
}

func (t *Target) missing(s *section) *MissingSection {
	m := t.model
	var lacking []*unit
	isAsked := false
	for _, u := range m.units {
		if t.asks(u, s.generator, s.guard) {
			isAsked = true
		} else if !u.open {
			lacking = append(lacking, u)
		}
	}
	missing, among := &MissingSection{Section: t.describe(s)}, m.units
	if u, need := t.firstNeed(lacking, s.generator, s.uses, s.usedBy); u != nil {
		missing.Need, missing.Source, among = need, u.source, []*unit{u}
	} else if isAsked || m.mayLackSources() {
		return nil
	} else if u, need := t.firstNeed(lacking, s.generator, s.links, s.linkedBy); u != nil {
		missing.Need, missing.Source, missing.AtLink = need, u.source, true
	}
	if !missing.Need.Valid() || m.isAskedOutOfSight(missing) {
		return nil
	}
	t.blame(missing, s, among)
	return missing
}

// firstNeed returns a place in the units that a probe finds, or that asks for one of the guards.
func (t *Target) firstNeed(units []*unit, generator string, probes []probe, guards []string) (*unit, source.Span) {
	for _, find := range probes {
		for _, file := range t.model.certain {
			if i := slices.IndexFunc(units, func(u *unit) bool { return u.files[file] }); i >= 0 {
				if need := find(t, file); need.Valid() {
					return units[i], need
				}
			}
		}
	}
	for _, guard := range guards {
		askers, requests := t.compiled(generator, guard)
		if i := slices.IndexFunc(askers, func(u *unit) bool { return slices.Contains(units, u) }); i >= 0 {
			return askers[i], requests[i].Where()
		}
	}
	return nil, source.Span{}
}

// isAskedOutOfSight allows for a guard that no #include of its own file follows, and for a source
// that CMake leaves out, which is a mistake of another kind.
func (m *Model) isAskedOutOfSight(missing *MissingSection) bool {
	for _, file := range slices.Concat(m.code.Files, m.code.Fragments) {
		isLeftOut := missing.AtLink && !slices.ContainsFunc(m.units, func(u *unit) bool { _, ok := u.files[file]; return ok })
		if missing.Guard == "" {
			if isLeftOut && slices.ContainsFunc(file.Includes, func(include cppscan.Include) bool { return include.Path == missing.File }) {
				return true
			}
		} else if macro := file.Macro(missing.Guard, len(file.Source.Text)); macro != nil {
			if isLeftOut || len(file.Includes) == 0 || file.Includes[len(file.Includes)-1].Span.Start < macro.Span.Start {
				return true
			}
		}
	}
	return false
}

// blame looks among some units for the line that was meant to ask for a missing section.
func (t *Target) blame(missing *MissingSection, s *section, among []*unit) {
	if s.guard == "" {
		return
	}
	var homes []Request
	for _, u := range among {
		for _, stray := range u.strays {
			if stray.Step != nil && t.standsFor(u, stray, s) {
				missing.Stray = &stray
				return
			}
		}
		for _, r := range u.requests {
			if r.opaque || !t.isFor(r, s.generator, "") {
				continue
			}
			// A section of definitions belongs in the source that needs it, and in no other.
			isNear := r.From == missing.Source || !s.defines && !missing.AtLink
			if isNear && u.isBare(r) {
				missing.Home, missing.IsBare = &r, true
				return
			}
			if s.defines && r.From == missing.Source && !r.Nested && (missing.AtLink || r.Span.Start < missing.Need.Start) {
				homes = append(homes, r)
			}
		}
	}
	if len(homes) == 1 {
		missing.Home = &homes[0]
	}
	if _, requests := t.compiled(s.generator, s.guard); len(requests) > 0 && !model.IsCppSource(requests[0].From.Source.Path) {
		missing.Header = requests[0].From
	}
}

// standsFor reports whether a macro that selects nothing was meant to select a section.
func (t *Target) standsFor(u *unit, stray Request, s *section) bool {
	if stray.Guard() == s.guard {
		return true // before the wrong file
	}
	if isOpaque(stray.Inclusion) || !t.isFor(Request{Inclusion: stray.Inclusion}, s.generator, "") {
		return false
	}
	var guards []string
	for _, other := range t.sections() {
		if other.generator == s.generator && other.guard != "" {
			guards = append(guards, other.guard)
		}
	}
	name := stray.Guard()
	nearest, _ := diag.Nearest(name, slices.Values(guards))
	return nearest == s.guard || strings.HasPrefix(s.guard, name) || strings.HasSuffix(s.guard, name) ||
		nearest == "" && strings.HasPrefix(name, "GET_") && u.isBare(stray) && len(stray.Defined) == 1 && s.generator != asmWriter
}

// isBare reports whether no guard selects anything at a request's #include.
func (u *unit) isBare(r Request) bool {
	return !slices.ContainsFunc(u.requests, func(other Request) bool { return other.Inclusion == r.Inclusion && other.Macro != nil })
}

func (m *Model) idleGuards(missing []*MissingSection) []Request {
	settled := map[*cppscan.Macro]bool{}
	for _, section := range missing {
		if section.Stray != nil {
			settled[section.Stray.Macro] = true
		}
	}
	for _, u := range m.units {
		for _, r := range u.requests {
			settled[r.Macro] = true
		}
	}
	var idle []Request
	for _, u := range m.units {
		for _, stray := range u.strays {
			if !settled[stray.Macro] && stray.Step != nil && strings.HasPrefix(stray.Guard(), "GET_") {
				if settled[stray.Macro] = true; !m.readsMacro(stray) {
					idle = append(idle, stray)
				}
			}
		}
	}
	return idle
}

// readsMacro reports whether the backend's own code, in C++ or in a record, may test or expand a macro.
func (m *Model) readsMacro(stray Request) bool {
	for _, use := range m.code.Uses(stray.Guard()) {
		if before := cppscan.TokenBefore(use).Text(); before != "define" && before != "undef" {
			return true
		}
	}
	t := m.targetOf(stray.Step)
	return t == nil || t.count(stray.Guard(), 1) > 0
}

// count returns how often a word stands in the user's .td files, up to limit.
func (t *Target) count(word string, limit int) (n int) {
	for _, file := range t.Files() {
		if !t.InUserFile(file.Span(0, 0)) {
			continue
		}
		for range cppscan.WholeWords(file.Text, word) {
			if n++; n == limit {
				return n
			}
		}
	}
	return n
}

func (t *Target) doubled(s *section) (Doubled, bool) {
	if !s.defines && !strings.HasSuffix(s.guard, "INFO_ENUM") && !strings.HasSuffix(s.guard, "INFO_HEADER") {
		return Doubled{}, false
	}
	units, requests := t.compiled(s.generator, s.guard)
	for j, second := range requests {
		for i, first := range requests[:j] {
			// Inside a namespace of the user's, the same text declares other things.
			if (s.defines || units[i] == units[j]) && first.Step == second.Step && !first.Nested && !second.Nested &&
				(units[i] != units[j] || first.Inclusion != second.Inclusion) {
				section := t.describe(s)
				section.File = second.Path
				if units[i] != units[j] && t.isAtHome(s, units[j]) {
					first, second, i, j = second, first, j, i
				}
				return Doubled{section, first, second, [2]*cppscan.File{units[i].source, units[j].source}}, true
			}
		}
	}
	return Doubled{}, false
}

// isAtHome reports whether a unit's own source needs a section.
func (t *Target) isAtHome(s *section, u *unit) bool {
	return slices.ContainsFunc(slices.Concat(s.uses, s.links), func(find probe) bool { return find(t, u.source).Valid() })
}
