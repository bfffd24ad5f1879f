package generated

import (
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
)

// Inclusion is an #include that finds no header.
type Inclusion struct {
	cppscan.Include
	From *cppscan.File
	Step *build.Step // that writes the file, or nil
	// Generator is the one whose output the line appears to want, or "".
	Generator string
}

// IsMismatched reports whether the file is not the output of the step that it should be. That is a
// mistake in CMake, and the file then counts as holding whatever it is asked for.
func (i *Inclusion) IsMismatched() bool { return i.Step == nil || i.Step.Generator() != i.Generator }

// Request is the #include of a generated file, with one of the guards that stand at it.
type Request struct {
	*Inclusion
	Unit  *Unit
	Macro *cppscan.Macro // nil for the part of the file that no guard encloses
	// Certain says that neither line is under an undecided #if, and that CMake always compiles them.
	Certain bool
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

// Unit is one source file, with all of the backend that the preprocessor brings into it.
type Unit struct {
	Source *cppscan.File
	// Files says, for each own file that it may include, whether the compiler is sure to read it there.
	Files    map[*cppscan.File]bool
	Requests []Request
	// Unused holds the guards that select nothing, each with the #include that follows it.
	Unused []Request
	// IsOpen says that it includes a header that cannot be seen, which may hold anything.
	IsOpen bool
}

func (m *Model) readUnits() {
	inclusions := map[*cppscan.Include]*Inclusion{}
	for _, file := range m.Files {
		if model.IsCppSource(file.Source.Path) {
			u := &Unit{Source: file, Files: map[*cppscan.File]bool{}}
			compiled, _ := build.Of(m.Backend).Compiled(file.Source.Path)
			m.include(u, file, compiled == build.Yes, inclusions)
			m.Units = append(m.Units, u)
		}
	}
	m.certain = slices.DeleteFunc(slices.Clone(m.Files), func(file *cppscan.File) bool {
		return !slices.ContainsFunc(m.Units, func(u *Unit) bool { return u.Files[file] && !u.IsOpen })
	})
}

// Undecided returns an unknown if generated files are included, but none for sure, as when a macro picks the chapter of a tutorial.
func (m *Model) Undecided() error {
	var undecided error
	for _, u := range m.Units {
		for _, r := range u.Requests {
			if r.Certain {
				return nil
			}
			if undecided == nil && r.From.IsConditional(r.Span) {
				undecided = m.Unclear(r.Span, "no generated file is included outside an #if that is not decided")
			}
		}
	}
	return undecided
}

// include goes through a file in the preprocessor's order. A guard stands until a generated file that has it undefines it.
func (m *Model) include(u *Unit, file *cppscan.File, certain bool, inclusions map[*cppscan.Include]*Inclusion) {
	if _, seen := u.Files[file]; seen {
		return
	}
	u.Files[file] = certain
	for i := range file.Includes {
		line := &file.Includes[i]
		if cxx.IsLLVMHeader(line.Path) && len(line.Defined) == 0 {
			continue
		}
		header := m.Included(file, i)
		if inclusions[line] == nil {
			inclusions[line] = &Inclusion{Include: *line, From: file}
			if header == nil && !cxx.IsLLVMHeader(line.Path) {
				inclusions[line].Step, inclusions[line].Generator = build.Of(m.Backend).StepFor(line.Path),
					cxx.GeneratorOf(m.Backend, *line)
			}
		}
		next := inclusions[line]
		for _, macro := range line.Defined {
			// One that has a value is no guard, unless it is named as guards are.
			if macro.Span.End == macro.NameSpan.End || strings.HasPrefix(macro.Name, "GET_") || generatorsWith(macro.Name) != nil {
				u.Unused = append(u.Unused, Request{next, u, macro, certain && !file.IsConditional(macro.Span)})
			}
		}
		switch certain := certain && !file.IsConditional(line.Span); {
		case header != nil && m.Owns(header):
			m.include(u, header, certain, inclusions)
		case cxx.IsLLVMHeader(line.Path) || line.Angled && header == nil && next.Step == nil:
		case next.Step != nil || path.Ext(line.Path) == ".inc":
			m.request(u, next, certain)
		case header != nil || strings.ContainsAny(line.Path, "./"):
			u.IsOpen = true
		}
	}
}

func (m *Model) request(u *Unit, inclusion *Inclusion, certain bool) {
	u.Requests = append(u.Requests, Request{inclusion, u, nil, certain})
	u.Unused = slices.DeleteFunc(u.Unused, func(guard Request) bool {
		if !inclusion.IsMismatched() && !m.Offers(inclusion.Step, guard.Guard()) || guard.Inclusion != inclusion && guard.isMisspelt() {
			return false
		}
		u.Requests = append(u.Requests, Request{inclusion, u, guard.Macro, certain && guard.Certain})
		return !inclusion.IsMismatched() || guard.Inclusion == inclusion
	})
}

// isMisspelt reports whether a guard is nearly one of the file that follows it, and so is meant for no later one.
func (r Request) isMisspelt() bool {
	return generatorsWith(r.Guard()) == nil &&
		slices.ContainsFunc(sections, func(s *Section) bool { return s.Generator == r.Generator && diag.IsNear(r.Guard(), s.Guard) })
}

// Offers reports whether a step's output may have a guard.
func (m *Model) Offers(step *build.Step, guard string) bool {
	generator := step.Generator()
	if generator == cxx.SearchableTables {
		t := m.TargetOf(step)
		return t == nil || !t.Complete() || slices.ContainsFunc(t.Sections(), func(s *Section) bool {
			return s.Guard == guard && s.Generator == generator
		})
	}
	if owners := generatorsWith(guard); owners != nil && !slices.Contains(owners, generator) {
		return false
	}
	if !slices.ContainsFunc(sections, func(s *Section) bool { return s.Generator == generator }) {
		return true // it may put its guards together from the records
	}
	may, err := m.TableGen.MayWrite(generator, guard)
	return may || err != nil
}

// IsFor reports whether a request may be for a section of the target's.
func (t *Target) IsFor(r Request, section cxx.Section) bool {
	switch {
	case r.Guard() != section.Guard:
		return false
	case r.IsMismatched():
		return section.Guard != "" || r.Generator == "" || r.Generator == section.Generator
	}
	return r.Generator == section.Generator && slices.Contains(t.Steps, r.Step)
}

// IsAskedBy reports whether a unit may have a section of the target's.
func (t *Target) IsAskedBy(u *Unit, section cxx.Section) bool {
	return slices.ContainsFunc(u.Requests, func(r Request) bool { return t.IsFor(r, section) })
}

// Compiled returns each certain request for a section of the target's.
func (t *Target) Compiled(generator, guard string) []Request {
	var requests []Request
	for _, u := range t.model.Units {
		for _, r := range u.Requests {
			if r.Certain && t.IsFor(r, cxx.Section{Generator: generator, Guard: guard}) && !r.IsMismatched() {
				requests = append(requests, r)
			}
		}
	}
	return requests
}

// Place returns a declaration that stands where the file is included, in a class if that is not
// nil, from which to look names up.
func (r Request) Place(class *cxx.Object) *cppscan.Decl {
	place := &cppscan.Decl{File: r.From, Span: r.Span, NameSpan: r.Span, Namespace: r.Namespace}
	if class != nil {
		place.Parent = class.Decl
	}
	return place
}
