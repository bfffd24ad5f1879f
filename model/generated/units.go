package generated

import (
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/model/headers"
	"backendlint/model/units"
)

// Request is the #include of a generated file, with one of the guards that stand at it.
type Request struct {
	*units.Inclusion
	Macro *cppscan.Macro // nil for the part of the file that no guard encloses
	// Certain says that neither line is under an undecided #if, and that CMake always compiles them.
	Certain bool

	opaque bool // see isOpaque
}

// Guard returns the name of the macro, or "".
func (r Request) Guard() string {
	if r.Macro == nil {
		return ""
	}
	return r.Macro.Name
}

// Where returns the guard or, if there is none, the file's name.
func (r Request) Where() source.Span {
	if r.Macro == nil {
		return r.Span
	}
	return r.Macro.NameSpan
}

// isOpaque reports whether the file is not the output of the step that it should be. That is a
// mistake in CMake, and the file then counts as holding whatever it is asked for.
func isOpaque(inclusion *units.Inclusion) bool {
	if inclusion.Step == nil {
		return true
	}
	wanted := build.GeneratorByName(inclusion.Path)
	return wanted != "" && wanted != inclusion.Step.Generator()
}

// unit is one source file, with all of the backend that the preprocessor brings into it.
type unit struct {
	source *cppscan.File
	// files says, for each file that it may include, whether it is sure to.
	files    map[*cppscan.File]bool
	requests []Request
	// strays holds the macros that select nothing, each with the #include that follows it.
	strays []Request
	// open says that it includes a header that cannot be seen, which may hold anything.
	open bool
}

// link is an #include with the backend's file that it leads to, if any.
type link struct {
	*units.Inclusion
	header *cppscan.File
}

func (m *Model) readUnits() {
	for _, library := range units.Of(m.backend) {
		links := map[*cppscan.File][]link{}
		for i := range library.Inclusions {
			if inclusion := &library.Inclusions[i]; len(inclusion.Defined) > 0 || !headers.IsLLVMs(inclusion.Path) {
				next := link{Inclusion: inclusion}
				if inclusion.Found != "" {
					next.header = m.code.File(inclusion.Found)
				}
				links[inclusion.From] = append(links[inclusion.From], next)
			}
		}
		for _, file := range library.Files {
			if slices.ContainsFunc(m.units, func(u *unit) bool { return u.source == file }) {
				continue
			}
			compiled, _ := build.Of(m.backend).Compiled(file.Source.Path)
			u := &unit{source: file, files: map[*cppscan.File]bool{}}
			m.include(u, links, file, compiled == build.Yes)
			m.units = append(m.units, u)
		}
	}
	for _, file := range slices.Concat(m.code.Files, m.code.Fragments) {
		if slices.ContainsFunc(m.units, func(u *unit) bool { return u.files[file] && !u.open }) {
			m.certain = append(m.certain, file)
		}
	}
}

// include does what the preprocessor does. A guard stands until a generated file that has it undefines it.
func (m *Model) include(u *unit, links map[*cppscan.File][]link, file *cppscan.File, certain bool) {
	if _, seen := u.files[file]; seen {
		return
	}
	u.files[file] = certain
	for _, next := range links[file] {
		for _, macro := range next.Defined {
			if mayBeGuard(macro) {
				u.strays = append(u.strays, Request{Inclusion: next.Inclusion, Macro: macro, Certain: certain && !file.IsConditional(macro.Span)})
			}
		}
		certain := certain && !file.IsConditional(next.Span)
		switch {
		case next.header != nil:
			m.include(u, links, next.header, certain)
		case headers.IsLLVMs(next.Path) || next.Angled && next.Found == "" && next.Step == nil:
		case next.Step != nil || path.Ext(next.Path) == ".inc":
			m.request(u, next.Inclusion, certain)
		case next.Found != "" || strings.ContainsAny(next.Path, "./"):
			u.open = true
		}
	}
}

func (m *Model) request(u *unit, inclusion *units.Inclusion, certain bool) {
	opaque := isOpaque(inclusion)
	u.requests = append(u.requests, Request{inclusion, nil, certain, opaque})
	u.strays = slices.DeleteFunc(u.strays, func(stray Request) bool {
		if !opaque && !m.offers(inclusion.Step, stray.Guard()) {
			return false
		}
		u.requests = append(u.requests, Request{inclusion, stray.Macro, certain && stray.Certain, opaque})
		return !opaque || stray.Inclusion == inclusion
	})
}

// mayBeGuard leaves out the macros that have a value, unless they are named as guards are.
func mayBeGuard(macro *cppscan.Macro) bool {
	return macro.Span.End == macro.NameSpan.End || strings.HasPrefix(macro.Name, "GET_") || len(known(macro.Name)) > 0
}

// offers reports whether a step's output may have a guard.
func (m *Model) offers(step *build.Step, guard string) bool {
	generator := step.Generator()
	if generator == searchableTables {
		t := m.targetOf(step)
		return t == nil || !t.Complete() || slices.ContainsFunc(t.sections(), func(s *section) bool { return s.generator == generator && s.guard == guard })
	}
	isFromGenerator := func(s *section) bool { return s.generator == generator }
	if owners := known(guard); len(owners) > 0 && !slices.ContainsFunc(owners, isFromGenerator) {
		return false
	}
	if !slices.ContainsFunc(sections, isFromGenerator) {
		return true // it may put its guards together from the records
	}
	may, err := m.emitter.MayWrite(guard)
	return may || err != nil
}

// compiled returns each certain request of a target for a section, with its unit.
func (t *Target) compiled(generator, guard string) (found []*unit, requests []Request) {
	for _, u := range t.model.units {
		for _, r := range u.requests {
			if r.Certain && !r.opaque && t.isFor(r, generator, guard) {
				found, requests = append(found, u), append(requests, r)
			}
		}
	}
	return found, requests
}

// isFor reports whether a request may be for a section of the target's.
func (t *Target) isFor(r Request, generator, guard string) bool {
	switch {
	case r.Guard() != guard:
		return false
	case r.opaque:
		return guard != "" || r.Generator() == "" || r.Generator() == generator
	}
	return r.Step.Generator() == generator && slices.Contains(t.Steps, r.Step)
}

// asks reports whether a unit may have a section of the target's.
func (t *Target) asks(u *unit, generator, guard string) bool {
	return slices.ContainsFunc(u.requests, func(r Request) bool { return t.isFor(r, generator, guard) })
}

// isCode reports whether a place in a file that is compiled is compiled too.
func isCode(file *cppscan.File, span source.Span) bool {
	return !file.IsConditional(span) && file.MacroAt(span) == nil
}
