package generated

import (
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
)

// Misspelt is a class or a function that C++ takes for a generated one, with another name in the
// place of the Target def's.
type Misspelt struct {
	Target *Target
	Use    source.Span
	Right  string
}

// generatedName matches the classes and functions that are named after the Target def.
var generatedName = regexp.MustCompile(`^(?:(\w+)Gen(?:Register|Instr|Subtarget)Info|Init(\w+)MC(?:Register|Instr)Info|create(\w+)MCSubtargetInfoImpl)$`)

// stemmed is a use of a name that generatedName matches.
type stemmed struct {
	use  source.Span
	stem string
}

// Misspelt returns the generated names that C++ gets wrong while it gets others right.
func (m *Model) Misspelt() []Misspelt { return m.misspelt }

// Expecting returns the uses of generated names that need the target to be called Name, if its def is not.
func (t *Target) Expecting() []source.Span { return t.expecting }

func (m *Model) checkTargetNames() {
	var wrong []stemmed
	isUsed := map[*Target]bool{}
	for _, name := range m.generatedNames() {
		if i := slices.IndexFunc(m.Targets, func(t *Target) bool { return t.Name == name.stem }); i >= 0 {
			isUsed[m.Targets[i]] = true
		} else if word := name.use.Text(); len(m.code.Named(word)) == 0 && !m.mayBeSpliced(word) && m.code.Damaged() == nil {
			wrong = append(wrong, name)
		}
	}
	if len(wrong) == 0 || len(m.Targets) == 0 {
		return
	}
	t := m.Targets[max(0, slices.IndexFunc(m.Targets, func(t *Target) bool { return !isUsed[t] }))]
	if stem := wrong[0].stem; !isUsed[t] && (len(wrong) > 1 || t.Name != m.backend.Name) {
		if slices.ContainsFunc(wrong, func(name stemmed) bool { return name.stem == m.backend.Name }) {
			stem = m.backend.Name
		}
		t.Name = stem
	}
	for _, name := range wrong {
		if name.stem == t.Name {
			t.expecting = append(t.expecting, name.use)
		} else {
			m.misspelt = append(m.misspelt, Misspelt{t, name.use, strings.Replace(name.use.Text(), name.stem, t.Name, 1)})
		}
	}
}

// generatedNames returns the first use of each: as a base class, or in a source that asks for the MC tables.
func (m *Model) generatedNames() []stemmed {
	var names []stemmed
	add := func(file *cppscan.File, word source.Span) {
		if !strings.Contains(word.Text(), "Info") || slices.ContainsFunc(names, func(name stemmed) bool { return name.use.Text() == word.Text() }) {
			return
		}
		if match := generatedName.FindStringSubmatch(word.Text()); match != nil && isCode(file, word) {
			names = append(names, stemmed{word, match[1] + match[2] + match[3]})
		}
	}
	for _, file := range m.certain {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.ClassDecl && decl.Name != "" {
				for word := range file.Words(decl.NameSpan.After().To(decl.BodySpan.Before())) {
					add(file, word)
				}
			}
		}
		if file.Mentions("GET_REGINFO_MC_DESC") || file.Mentions("GET_INSTRINFO_MC_DESC") || file.Mentions("GET_SUBTARGETINFO_MC_DESC") {
			for _, prefix := range []string{"Init", "create"} {
				for word := range file.WordsStarting(prefix) {
					add(file, word)
				}
			}
		}
	}
	return names
}

// CanBeRenamed reports whether giving the def the name that was meant changes nothing else.
func (t *Target) CanBeRenamed() bool {
	return t.Def.Span().Text() == t.Def.Name() && t.Record(t.Name) == nil && t.count(t.Def.Name(), 2) == 1
}
