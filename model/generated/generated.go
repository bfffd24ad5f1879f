// Package generated compares a backend's C++ with what TableGen would generate for it: the
// sections that guards select, the names that records become, and the C++ that records name.
//
// Only code that the compiler is sure to see can be at fault.
package generated

import (
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/code"
	"backendlint/model/headers"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Model is a backend's C++ beside its records. It is safe for concurrent use.
type Model struct {
	Targets []*Target

	backend *model.Backend
	code    *code.Code
	emitter *headers.Generator
	units   []*unit
	// certain holds the files that the compiler is sure to see, with all that they include.
	certain      []*cppscan.File
	misspelt     []Misspelt
	guards       func() *Guards
	names        func() *Names
	pasters      func() []*cppscan.Skim
	declarations memo.Map[string, *scope]
}

// Target is the records of one root that has a Target def.
type Target struct {
	*td.Root
	Def *tdscan.Record
	// Name starts the names of the generated classes. If Def is misnamed, it is the name that was
	// meant, so that nothing else stumbles on the mistake.
	Name string

	model     *Model
	expecting []source.Span
	homes     [len(families)]string // the namespace of each family; set by Model.Names
	sections  func() []*section
	nodes     func() map[string]*tdscan.Record
	added     func() map[*source.File]bool
}

// Of returns the model of a backend. It is nil, with no error, when CMake generates nothing.
func Of(b *model.Backend) (*Model, error) { return modelOf(b) }

var modelOf = model.PerBackend(func(b *model.Backend) (*Model, error) {
	if len(build.Of(b).Steps) == 0 {
		return nil, nil
	}
	roots, err := td.Roots(b)
	if err != nil || len(roots) == 0 {
		return nil, err
	}
	m := &Model{backend: b, code: code.Of(b), emitter: headers.GeneratorOf(b.LLVM)}
	for _, root := range roots {
		if def := root.Target(); def != nil {
			t := &Target{Root: root, Def: def, Name: def.Name(), model: m}
			t.sections, t.nodes, t.added = sync.OnceValue(t.listSections), sync.OnceValue(t.listNodes), sync.OnceValue(t.addedFiles)
			m.Targets = append(m.Targets, t)
		} else if root.Feeds(registerInfo, instrInfo, subtargetInfo) {
			return nil, &model.UnknownError{Why: b.Rel(root.File.Path) + " does not have exactly one Target def", Enable: "correct that first"}
		}
	}
	m.guards, m.names, m.pasters = sync.OnceValue(m.checkGuards), sync.OnceValue(m.checkNames), sync.OnceValue(m.skimPasters)
	m.readUnits()
	m.checkTargetNames()
	return m, nil
})

// Incomplete returns an unknown if some target may lack records.
func (m *Model) Incomplete() error {
	for _, t := range m.Targets {
		if err := t.Incomplete(); err != nil {
			return err
		}
	}
	return nil
}

// targetOf returns the target that a step reads, or nil.
func (m *Model) targetOf(step *build.Step) *Target {
	if i := slices.IndexFunc(m.Targets, func(t *Target) bool { return slices.Contains(t.Steps, step) }); i >= 0 {
		return m.Targets[i]
	}
	return nil
}

// text returns a string field, or "" if it is not known.
func text(record *tdscan.Record, field string) string {
	value, _ := record.Text(field)
	return value
}

// option returns the value that a step gives to one of llvm-tblgen's options, or "".
func option(step *build.Step, name string) string {
	for i, flag := range step.Flags {
		if written, value, joined := strings.Cut(strings.TrimLeft(flag.Text, "-"), "="); written == name {
			if !joined && i+1 < len(step.Flags) {
				return step.Flags[i+1].Text
			}
			return value
		}
	}
	return ""
}
