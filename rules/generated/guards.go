package generated

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/generated"
)

// missingSection is a section that code needs and does not get. It is an unknown-guard if a
// misspelt macro stands in its place, and else a missing-guard.
type missingSection struct {
	*generated.Section
	target *generated.Target
	need
	unit *generated.Unit // that has the need
	// misspelt is the macro that stands in place of the guard, if one does.
	misspelt *generated.Request
	// home is the #include that the guard belongs before, if that is clear.
	home *generated.Request
}

// need is a place that needs a section: in its own unit or, if atLink, in any.
type need struct {
	at     source.Span
	file   *cppscan.File
	atLink bool
}

func (s *missingSection) fileName() string { return s.target.FileOf(s.Generator) }

// missingSections returns an unknown too if the LLVM does not tell which guards it has.
var missingSections = model.PerBackend(func(b *model.Backend) (all []*missingSection, unknown error) {
	m, _ := generated.Of(b)
	for _, t := range m.Targets {
		for _, s := range t.Sections() {
			missing := findMissing(m, t, s)
			if missing == nil || slices.ContainsFunc(all, missing.hasSameCause) {
				continue
			}
			if s.Guard != "" && s.Generator != cxx.SearchableTables {
				isOffered, err := m.TableGen.MayWrite(s.Generator, s.Guard)
				if err != nil {
					unknown = err
				}
				if !isOffered {
					continue
				}
			}
			all = append(all, missing)
		}
	}
	return all, unknown
})

// hasSameCause reports whether one #include that is left out explains both.
func (s *missingSection) hasSameCause(other *missingSection) bool {
	isWholeFile := other.Guard == "" || s.Guard == "" && s.at == other.at || !s.target.Feeds(s.Generator)
	return s.fileName() == other.fileName() && isWholeFile || s.header() != nil && s.header() == other.header()
}

// header returns one that asks for the section, and that the unit does not include, or nil.
func (s *missingSection) header() *cppscan.File {
	requests := s.target.Compiled(s.Generator, s.Guard)
	if s.Guard == "" || s.misspelt != nil || s.isBare() || len(requests) == 0 || model.IsCppSource(requests[0].From.Source.Path) {
		return nil
	}
	return requests[0].From
}

func (s *missingSection) isBare() bool { return s.home != nil && isBare(*s.home) }

// isBare reports whether no guard selects anything at a request's #include.
func isBare(r generated.Request) bool {
	return !slices.ContainsFunc(r.Unit.Requests, func(other generated.Request) bool {
		return other.Inclusion == r.Inclusion && other.Macro != nil
	})
}

func findMissing(m *generated.Model, t *generated.Target, s *generated.Section) *missingSection {
	lacking := slices.DeleteFunc(slices.Clone(m.Units), func(u *generated.Unit) bool { return t.IsAskedBy(u, s.Section) })
	isLinked := len(lacking) < len(m.Units) || m.MayLackSources()
	lacking = slices.DeleteFunc(lacking, func(u *generated.Unit) bool { return u.IsOpen })
	for _, n := range needsOf(m, t, s) {
		i := slices.IndexFunc(lacking, func(u *generated.Unit) bool { return u.Files[n.file] })
		if i < 0 || n.atLink && isLinked {
			continue
		}
		if endsInGuard(m, s.Guard) {
			return nil
		}
		missing := &missingSection{Section: s, target: t, need: n, unit: lacking[i]}
		if n.atLink {
			missing.blame(m.Units)
		} else {
			missing.blame(lacking[i : i+1])
		}
		return missing
	}
	return nil
}

// needsOf returns the first need of each file, those in its own unit first.
func needsOf(m *generated.Model, t *generated.Target, s *generated.Section) []need {
	var needs []need
	add := func(at source.Span, file *cppscan.File, atLink bool) {
		if last := len(needs) - 1; last < 0 || needs[last].file != file || needs[last].atLink != atLink {
			needs = append(needs, need{at: at, file: file, atLink: atLink})
		}
	}
	addRequests := func(guards []string, atLink bool) {
		for _, guard := range guards {
			for _, request := range t.Compiled(s.Generator, guard) {
				add(request.Where(), request.From, atLink)
			}
		}
	}
	for _, ref := range m.References().Generated {
		origin := ref.Origin()
		switch {
		case origin.Generator != s.Generator || origin.Root != t.Root:
		case origin.Guard == s.Guard && !s.IsLinked, s.Generator == cxx.CallingConv && origin.Guard == "":
			add(ref.At, ref.File, false)
		case slices.Contains(s.Defines, ref.Name):
			add(ref.At, ref.File, true)
		}
	}
	// The matcher returns a code for each class of operand that has one.
	if all, _ := t.Needs(); s.Generator == cxx.AsmMatcher {
		for _, n := range all {
			if n.Kind != generated.Constant || n.Request.Generator != s.Generator {
				continue
			}
			if objects := m.Resolve(n); len(objects) > 0 && objects[0].IsGenerated() && objects[0].Origin().Section == s.Section {
				add(n.Request.Where(), n.Request.From, false)
			}
		}
	}
	addRequests(s.UsedBy, false)
	for _, ref := range m.References().Undefined {
		// These sections define no method, though older LLVMs have a namesake in the code emitter.
		isNamesake := s.Generator == cxx.InstrInfo && ref.Scope != nil && ref.Scope.Kind == cxx.Class
		if slices.Contains(s.Defines, ref.Name) && !isNamesake && m.MayHide(ref.Name) == nil {
			add(ref.At, ref.File, true)
		}
	}
	if s.Constructs != "" && len(m.Definitions(s.Constructs)) == 0 {
		for _, class := range m.Subclasses(s.Constructs) {
			for _, constructor := range class.Methods(class.Name) {
				if constructor.Parent == nil && m.IsCertain(constructor.File, constructor.Span) {
					add(constructor.NameSpan, constructor.File, true)
				}
			}
		}
	}
	addRequests(s.LinkedBy, true)
	slices.SortStableFunc(needs, func(a, b need) int { return rank(a.atLink) - rank(b.atLink) })
	return needs
}

func rank(isLater bool) int {
	if isLater {
		return 1
	}
	return 0
}

// endsInGuard allows for a guard that no #include of its own file follows: the includer's may.
func endsInGuard(m *generated.Model, guard string) bool {
	return slices.ContainsFunc(m.Files, func(file *cppscan.File) bool {
		macro := file.Macro(guard, len(file.Source.Text))
		return macro != nil && (len(file.Includes) == 0 || file.Includes[len(file.Includes)-1].Span.Start < macro.Span.Start)
	})
}

// blame looks among some units for the line that was meant to ask for the section.
func (s *missingSection) blame(units []*generated.Unit) {
	if s.Guard == "" {
		return
	}
	var homes []generated.Request
	for _, u := range units {
		for _, unused := range u.Unused {
			if unused.Step != nil && s.isMeantBy(unused) {
				s.misspelt = &unused
				return
			}
		}
		for _, r := range u.Requests {
			if r.IsMismatched() || !s.target.IsFor(r, cxx.Section{Generator: s.Generator}) {
				continue
			}
			// A section of definitions belongs in the source that needs it, and in no other.
			isInSource := r.From == s.unit.Source
			if isBare(r) && (isInSource || !s.IsExternal && !s.atLink) {
				s.home = &r
				return
			}
			if s.IsExternal && isInSource && !r.Nested && (s.atLink || r.Span.Start < s.at.Start) {
				homes = append(homes, r)
			}
		}
	}
	if len(homes) == 1 {
		s.home = &homes[0]
	}
}

// isMeantBy reports whether a macro that selects nothing was meant to select the section.
func (s *missingSection) isMeantBy(unused generated.Request) bool {
	name := unused.Guard()
	if name == s.Guard {
		return true // before the wrong file
	}
	if unused.IsMismatched() || !s.target.IsFor(generated.Request{Inclusion: unused.Inclusion}, cxx.Section{Generator: s.Generator}) {
		return false
	}
	nearest := nearestGuard(s.target, unused)
	return nearest == s.Guard || strings.HasPrefix(s.Guard, name) || strings.HasSuffix(s.Guard, name) ||
		nearest == "" && strings.HasPrefix(name, "GET_") && isBare(unused) && len(unused.Defined) == 1 && s.Generator != cxx.AsmWriter
}

func nearestGuard(t *generated.Target, unused generated.Request) string {
	var guards []string
	for _, s := range t.Sections() {
		if s.Generator == unused.Generator && s.Guard != "" {
			guards = append(guards, s.Guard)
		}
	}
	nearest, _ := diag.Nearest(unused.Guard(), slices.Values(guards))
	return nearest
}

var lackOfSection = []string{
	"was not declared in this scope", "has not been declared", "is not a member of", "expected class-name", "does not name a type",
	"undefined reference to …", "use of undeclared identifier", "no member named … in namespace", "expected class name",
}

// undefined selects the findings about the functions that the section would define.
func (s *missingSection) undefined(m *generated.Model) []diag.Consequences {
	names := s.Defines
	if s.Generator == cxx.AsmWriter {
		names = append(slices.Clone(names), "getRegisterName", "getMnemonic", "printAliasInstr", "printCustomAliasOperand")
	}
	var all []diag.Consequences
	for _, name := range names {
		for _, decl := range m.Named(name) {
			all = append(all, diag.Consequences{Rules: undefinedRules, Within: decl.Span})
		}
	}
	return all
}

func (s *missingSection) consequence() string {
	if s.atLink {
		return "the linker would fail: undefined reference"
	}
	return "the compiler would fail: what it holds is not declared"
}
