// Package status places a backend on the ladder from an empty folder to a disassembler.
package status

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/lint"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/startup"
	"backendlint/rules"
)

// State is how far one rung is.
type State string

// The states of a rung.
const (
	Done       State = "done"
	Broken     State = "broken"
	NotStarted State = "not started"
	NotNeeded  State = "not needed" // the target machine emits its output by itself
	Unknown    State = "unknown"
)

// Rung is one thing that a backend can do.
type Rung struct {
	Title string
	State State
	// Errors are the findings that belong to this rung, in the order in which a build meets them.
	Errors []diag.Finding
	// Detail says what is missing or unknown, when no finding does.
	Detail string
	// WaitsFor is the title of a rung that keeps this one, though done, from working.
	WaitsFor string
	// Start says how to begin the rung.
	Start string
}

// Ladder returns the rungs of a checked backend, from the bottom.
func Ladder(checked *lint.Checked) []Rung {
	stageOf := map[string]rules.Stage{}
	for _, rule := range checked.Rules {
		stageOf[rule.ID] = rule.Doc.Stage
	}
	errs := slices.DeleteFunc(slices.Clone(checked.Findings), func(f diag.Finding) bool { return f.Level != diag.Error })
	slices.SortStableFunc(errs, func(a, b diag.Finding) int {
		return slices.Index(stages, stageOf[a.Rule]) - slices.Index(stages, stageOf[b.Rule])
	})
	backend := checked.Backend
	ladder := make([]Rung, len(steps))
	stopsTheBuild := ""
	for _, f := range errs {
		i := stepOf(backend, f, stageOf[f.Rule])
		ladder[i].Errors = append(ladder[i].Errors, f)
		if stopsTheBuild == "" && slices.Index(stages, stageOf[f.Rule]) < slices.Index(stages, rules.StartUp) {
			stopsTheBuild = steps[i].title
		}
	}
	for i, s := range steps {
		rung := &ladder[i]
		rung.Title, rung.Start = s.title, strings.ReplaceAll(s.start, "<T>", backend.Name)
		rung.State, rung.Detail = s.stateIn(backend, len(rung.Errors) > 0)
		if rung.State != Done || i == configures {
			continue
		}
		rung.WaitsFor = stopsTheBuild
		if below := ladder[s.restsOn]; below.State == Broken || below.State == NotStarted {
			rung.WaitsFor = below.Title
		} else if below.WaitsFor != "" {
			rung.WaitsFor = below.WaitsFor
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
		func(r Rung) bool { return r.State == Broken || r.State == NotStarted },
	} {
		if i := slices.IndexFunc(ladder, matches); i >= 0 {
			return ladder[i], true
		}
	}
	return Rung{}, false
}

var stages = []rules.Stage{rules.Configure, rules.TableGen, rules.Compile, rules.Link, rules.StartUp, rules.CodeGen, rules.Silent}

// stepOf sorts a finding under the lowest step that has a word in its rule or message or, failing
// that, in the name of its file.
func stepOf(b *model.Backend, f diag.Finding, stage rules.Stage) int {
	if stage == rules.Configure {
		return configures
	}
	for _, text := range []string{f.Rule + " " + f.Message, b.Rel(f.At.Span.File.Path)} {
		for i, s := range steps {
			if slices.ContainsFunc(s.words, func(word string) bool { return strings.Contains(text, strings.ReplaceAll(word, "<T>", b.Name)) }) {
				return i
			}
		}
	}
	return targetMachine
}

func (s step) stateIn(b *model.Backend, hasErrors bool) (State, string) {
	if !s.hasBegun(b) {
		if machines := startup.Machines(b); len(s.bases) > 0 && len(machines) > 0 && !startup.UsesCodeGen(b, machines[0]) {
			return NotNeeded, ""
		}
		if err := code.Of(b).Damaged(); err != nil && code.Of(b).Mentions(s.bases...) {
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
