// Package status places a backend on the ladder from an empty folder to a linker.
package status

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/lint"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/startup"
	"backendlint/rules"
)

// State is how far one rung is.
type State string

// The states of a rung.
const (
	Done       State = "done"
	Incomplete State = "incomplete" // it fails for some inputs
	Blocked    State = "blocked"    // it has no error, but cannot work until another rung does
	Broken     State = "broken"
	NotStarted State = "not started"
	NotNeeded  State = "not needed" // the target machine emits its output by itself
	Unknown    State = "unknown"
)

// Rung is one thing that a backend can do.
type Rung struct {
	Title rules.Rung
	State State
	// Errors and Warnings are the findings of this rung, in the order in which a build meets them.
	Errors, Warnings []diag.Finding
	// Detail says what is missing or unknown, when no finding does.
	Detail string
	// WaitsFor is the rung that blocks this one.
	WaitsFor rules.Rung
	// Start says how to begin the rung.
	Start string
}

// Ladder returns the rungs of a checked backend, from the bottom.
func Ladder(checked *lint.Checked) []Rung {
	stageOf := map[string]rules.Stage{}
	for _, rule := range checked.Rules {
		stageOf[rule.ID] = rule.Doc.Stage
	}
	findings := slices.Clone(checked.Findings)
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return slices.Index(stages, stageOf[a.Rule]) - slices.Index(stages, stageOf[b.Rule])
	})
	backend := checked.Backend
	ladder := make([]Rung, len(steps))
	var stopsTheBuild rules.Rung
	for _, f := range findings {
		switch i := stepOf(backend, f); f.Level {
		case diag.Warning:
			ladder[i].Warnings = append(ladder[i].Warnings, f)
		case diag.Error:
			ladder[i].Errors = append(ladder[i].Errors, f)
			// An error in clang or lld keeps only that from being built.
			if stopsTheBuild == "" && i < clang && slices.Index(stages, stageOf[f.Rule]) < slices.Index(stages, rules.StartUp) {
				stopsTheBuild = steps[i].title
			}
		}
	}
	for i, s := range steps {
		rung := &ladder[i]
		rung.Title, rung.Start = s.title, strings.ReplaceAll(s.start, "<T>", backend.Name)
		if rung.State, rung.Detail = s.stateIn(backend, len(rung.Errors) > 0); rung.State != Done {
			continue
		}
		if below := ladder[s.restsOn]; i != configures {
			if rung.WaitsFor = cmp.Or(below.WaitsFor, stopsTheBuild); below.State == Broken || below.State == NotStarted {
				rung.WaitsFor = below.Title
			}
		}
		switch {
		case rung.WaitsFor != "":
			rung.State = Blocked
		case len(rung.Warnings) > 0:
			rung.State = Incomplete
		case backend.LLVM == nil:
			rung.State, rung.Detail = Unknown, "there is no LLVM to check against"
		case backend.OtherName() != "":
			rung.State, rung.Detail = Unknown, "the folder is misnamed"
		}
	}
	return ladder
}

// Next returns the rung to work on: the lowest with an error, else the lowest that is unfinished.
func Next(ladder []Rung) (Rung, bool) {
	for _, matches := range []func(Rung) bool{
		func(r Rung) bool {
			return len(r.Errors) > 0 || r.Title == steps[configures].title && r.State == NotStarted
		},
		func(r Rung) bool { return r.State == Broken || r.State == NotStarted || r.State == Incomplete },
	} {
		if i := slices.IndexFunc(ladder, matches); i >= 0 {
			return ladder[i], true
		}
	}
	return Rung{}, false
}

var stages = []rules.Stage{rules.Configure, rules.TableGen, rules.Compile, rules.Link, rules.StartUp, rules.CodeGen, rules.Silent}

// stepOf returns the step that a finding states, or else the one to which its file belongs.
func stepOf(b *model.Backend, f diag.Finding) int {
	if i := slices.IndexFunc(steps, func(s step) bool { return s.title == f.Rung }); i >= 0 {
		return i
	}
	path := b.Rel(f.At.Span.File.Path)
	for i, s := range steps {
		if slices.ContainsFunc(s.fileWords, func(word string) bool { return strings.Contains(path, strings.ReplaceAll(word, "<T>", b.Name)) }) {
			return i
		}
	}
	return targetMachine
}

func (s step) stateIn(b *model.Backend, hasErrors bool) (State, string) {
	if s.outside != nil && s.outside(b) != "" {
		return Unknown, s.outside(b)
	}
	if !s.hasBegun(b) {
		emitsCode := len(s.bases) > 0 || s.title == rules.ObjectTools || s.title == rules.LLD
		if machines := startup.Machines(b); emitsCode && len(machines) > 0 && !startup.UsesCodeGen(machines[0]) {
			return NotNeeded, ""
		}
		if err := cxx.Of(b).Damaged(); err != nil && len(s.bases) > 0 && cxx.Of(b).MayHide(s.bases[0]) != nil {
			return Unknown, err.Error()
		}
		return NotStarted, ""
	}
	if hasErrors {
		return Broken, ""
	}
	registry := startup.RegistryOf(b)
	for _, what := range s.registers {
		if registry.Has(what) {
			continue
		}
		if err := registry.MayHide(what); err != nil {
			return Unknown, err.Error()
		}
		return Broken, "no initializer calls " + what.Function()
	}
	return Done, ""
}
