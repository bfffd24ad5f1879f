// Package suppress honours `backendlint: ignore[rule-id] reason` comments, and reports those that
// do nothing.
package suppress

import (
	"path/filepath"
	"slices"

	"backendlint/internal/diag"
	"backendlint/lint/runner"
	"backendlint/rules"
)

// Apply removes from result the findings that a comment suppresses, and returns their number.
// It adds the findings of Rules, as far as job selects them. known lists every rule id.
func Apply(job runner.Job, result *runner.Result, known []string) int {
	byPath := map[string][]*suppression{}
	suppressed := 0
	isSuppressed := func(f diag.Finding) bool {
		hit := false
		for _, label := range append([]diag.Label{f.At}, f.Related...) {
			if !label.Span.Valid() {
				continue
			}
			file, line := label.Span.File, label.Span.Line()
			if _, ok := byPath[file.Path]; !ok {
				byPath[file.Path] = scan(file)
			}
			for _, s := range byPath[file.Path] {
				if s.id == f.Rule && s.first <= line && line <= s.last {
					s.used, hit = true, true
				}
			}
		}
		if hit {
			suppressed++
		}
		return hit
	}
	for _, f := range result.Superseded {
		isSuppressed(f) // its comment is in use, though it is not counted
	}
	suppressed = 0
	result.Findings = slices.DeleteFunc(result.Findings, isSuppressed)

	unknown, unused := rules.Pass{Rule: unknownSuppression, Backend: job.Backend}, rules.Pass{Rule: unusedSuppression, Backend: job.Backend}
	for _, s := range inBackend(job, byPath) {
		switch {
		case !slices.Contains(known, s.id):
			reportUnknown(&unknown, s, known)
		case !s.used && answeredInFull(job, result, s.id):
			unused.Report(diag.Finding{
				Subject: job.Backend.Rel(s.span.File.Path) + " " + s.id,
				Message: s.id + " reports nothing here, so this suppression is unused",
				At:      diag.Label{Span: s.span},
				Help:    "remove it, or move it to the line of the finding",
			})
		}
	}
	for _, pass := range []rules.Pass{unknown, unused} {
		if slices.Contains(job.Rules, pass.Rule) {
			result.Findings = append(result.Findings, slices.DeleteFunc(pass.Findings, isSuppressed)...)
		}
	}
	result.Sort()
	return suppressed
}

// inBackend returns the suppressions in the backend's own files. One in a shared file, such as
// Triple.cpp, may be meant for another backend.
func inBackend(job runner.Job, scanned map[string][]*suppression) []*suppression {
	if !slices.Contains(job.Rules, unknownSuppression) && !slices.Contains(job.Rules, unusedSuppression) {
		return nil
	}
	var found []*suppression
	for _, path := range job.Backend.Files() {
		in, ok := scanned[path]
		// A committed .inc is generated, and can be huge.
		if !ok && tokensOf(path) != nil && filepath.Ext(path) != ".inc" {
			if file, err := job.Backend.FS.Read(path); err == nil {
				in = scan(file)
			}
		}
		found = append(found, in...)
	}
	return found
}

func answeredInFull(job runner.Job, result *runner.Result, id string) bool {
	return slices.ContainsFunc(job.Rules, func(r *rules.Rule) bool { return r.ID == id && !slices.Contains(Rules, r) }) &&
		!slices.ContainsFunc(result.Skips, func(s diag.Skip) bool { return s.Rule == id }) &&
		!slices.ContainsFunc(result.Crashes, func(c runner.Crash) bool { return c.Rule == id })
}

func reportUnknown(pass *rules.Pass, s *suppression, known []string) {
	finding := diag.Finding{
		Subject: pass.Backend.Rel(s.span.File.Path) + " " + s.id,
		Message: "there is no rule " + s.id + " to suppress",
		At:      diag.Label{Span: s.span},
		Help:    "`backendlint rules` lists the ids",
	}
	if s.id == "" {
		finding.Message, finding.Help = "this suppression names no rule", "write `backendlint: ignore[rule-id] reason`"
	} else if near, ok := diag.Nearest(s.id, slices.Values(known)); ok {
		finding.Help = "did you mean " + near + "?"
	}
	pass.Report(finding)
}
