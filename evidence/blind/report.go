package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model"
)

// result is one slip, what the toolchain does with it, and the errors and warnings that it adds.
type result struct {
	backend  *model.Backend
	slip     slip
	label    label
	findings []diag.Finding
	isBlamed bool // some finding says that the tool would refuse it
}

func (r result) describe() string {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	at := r.slip.at
	return fmt.Sprintf("%s/%s:%d: %s: %.80q to %.80q",
		r.backend.Name, r.backend.Rel(at.File.Path), at.Line(), r.slip.kind, oneLine(at.Text()), oneLine(r.slip.text))
}

// tally lists the results that are wrong as they come, and counts all.
type tally struct {
	out     io.Writer
	verbose bool

	stages      map[string]*counts
	falseBlames int
}

type counts struct{ total, found, single int }

func (t *tally) add(r result) {
	if t.stages == nil {
		t.stages = map[string]*counts{}
	}
	if t.stages[r.label.Stage] == nil {
		t.stages[r.label.Stage] = &counts{}
	}
	c, isAccepted := t.stages[r.label.Stage], r.label.Stage == accepted
	// What the toolchain refuses is found only by an error, since a warning lets a commit pass.
	// What fails for some programs is a warning by definition.
	mayWarn := isAccepted || slices.Contains(runStages, r.label.Stage)
	isFound := slices.ContainsFunc(r.findings, func(f diag.Finding) bool { return mayWarn || f.Level == diag.Error })
	if c.total++; isFound {
		c.found++
	}
	if isFound && len(r.findings) == 1 {
		c.single++
	}
	switch {
	case isAccepted && r.isBlamed:
		t.falseBlames++
		t.list("false", r)
	case !isAccepted && !isFound:
		t.list("missed", r)
	case len(r.findings) > 1 && t.verbose:
		t.list("several", r)
	}
}

func (t *tally) list(verdict string, r result) {
	fmt.Fprintf(t.out, "%s: %s\n", verdict, r.describe())
	if r.label.Says != "" {
		fmt.Fprintf(t.out, "    toolchain: %.200s\n", r.label.Says)
	}
	for _, finding := range r.findings {
		fmt.Fprintf(t.out, "    %s[%s]: %s\n", finding.Level, finding.Rule, finding.Message)
	}
}

func (t *tally) summarize() {
	var run counts
	for _, stage := range runStages {
		if c := t.stages[stage]; c != nil {
			run = counts{run.total + c.total, run.found + c.found, run.single + c.single}
			t.stages["it builds, and then fails in any of these ways"] = &run
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(t.stages)) {
		c := t.stages[stage]
		fmt.Fprintf(t.out, "%s: found %d of %d (%.1f%%), %d with one finding\n", stage, c.found, c.total,
			100*float64(c.found)/float64(c.total), c.single)
	}
	fmt.Fprintf(t.out, "said to be refused, but accepted: %d\n", t.falseBlames)
}
