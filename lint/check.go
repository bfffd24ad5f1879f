package lint

import (
	"context"
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/catalog"
	"backendlint/lint/fix"
	"backendlint/lint/runner"
	"backendlint/lint/suppress"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/files"
)

// Check runs the rules on what Find gave, and applies comments and settings to the findings.
// Notes and baselined findings stay.
func Check(view *source.FS, backends []*Checked, progress func(done, total int)) *Outcome {
	return check(context.Background(), view, backends, progress)
}

func check(ctx context.Context, view *source.FS, backends []*Checked, progress func(done, total int)) *Outcome {
	runRules(ctx, backends, progress)
	settleConflicts(ctx, view, backends)
	outcome := &Outcome{Backends: backends}
	var alone []string
	for _, checked := range backends {
		checked.finish()
		for _, crash := range checked.Crashes {
			outcome.Failures = append(outcome.Failures, crash)
		}
		if checked.lacksLLVM {
			alone = append(alone, checked.Backend.Name)
		}
	}
	if len(alone) > 0 {
		outcome.Failures = append(outcome.Failures, fmt.Errorf(
			"no LLVM was found for %s, so most checks did not run; pass --llvm DIR, or --llvm none for the partial check", rules.List(alone)))
	}
	outcome.Failures = append(outcome.Failures, view.Failures()...)
	return outcome
}

// runRules sets the Result of each backend.
func runRules(ctx context.Context, backends []*Checked, progress func(done, total int)) {
	jobs, skips := make([]runner.Job, len(backends)), make([][]diag.Skip, len(backends))
	for i, checked := range backends {
		jobs[i], skips[i] = checked.plan()
	}
	done := 0
	results := runner.Each(ctx, jobs, func(*model.Backend) {
		if done++; progress != nil {
			progress(done, len(jobs))
		}
	})
	for i, checked := range backends {
		checked.Result = results[i]
		checked.Skips = append(checked.Skips, skips[i]...)
	}
}

// plan returns what is to run, and the checks that are not.
func (c *Checked) plan() (job runner.Job, skips []diag.Skip) {
	job = c.Job
	if other := c.Backend.OtherName(); other != "" {
		job.Rules = nil
		for _, rule := range c.Rules {
			if rule == files.MisnamedFolder {
				job.Rules = append(job.Rules, rule)
			} else {
				skips = append(skips, diag.Skip{Rule: rule.ID, Backend: c.Backend.Name, Why: "the code in this folder is named " + other})
			}
		}
	}
	if isMostOfAll := 2*len(job.Rules) > len(catalog.IDs()); isMostOfAll {
		job.Ahead = []func(*model.Backend){loadRecords, parseBodies}
	}
	return job, skips
}

// finish applies comments and settings to the findings.
func (c *Checked) finish() {
	c.Suppressed = suppress.Apply(c.Job, &c.Result, catalog.IDs())
	c.drop(func(f diag.Finding) bool { return c.Config.Excludes(f.At.Span.File.Path) })
	for i, finding := range c.Findings {
		if level, ok := c.Config.Levels[finding.Rule]; ok {
			c.Findings[i].Level = level
		}
		if !fix.Allowed(c.Backend, finding) {
			c.Findings[i].Fix = nil
		}
	}
}

// again returns the backends as view shows them, with no result yet. Each has only the rules that
// have a finding now, which is all that a comparison needs.
func again(view *source.FS, backends []*Checked) []*Checked {
	workspace := model.NewWorkspace(view)
	others := make([]*Checked, len(backends))
	for i, c := range backends {
		hasFinding := func(rule *rules.Rule) bool {
			return slices.ContainsFunc(c.Findings, func(f diag.Finding) bool { return f.Rule == rule.ID })
		}
		others[i] = &Checked{Job: runner.Job{Backend: c.Backend.In(workspace), Rules: c.Rules}, Config: c.Config}
		if needsAll := slices.ContainsFunc(suppress.Rules, hasFinding); !needsAll {
			others[i].Rules = slices.DeleteFunc(slices.Clone(c.Rules), func(rule *rules.Rule) bool { return !hasFinding(rule) })
		}
	}
	return others
}

// These take the longest. The rules that ask again get the results, and report the errors.

func loadRecords(b *model.Backend) { _, _ = td.Roots(b) }

func parseBodies(b *model.Backend) { cxx.Of(b).IsUsed("") }
