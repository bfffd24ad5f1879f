package lint

import (
	"context"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/baseline"
	"backendlint/rules"
	"backendlint/rules/files"
)

// settleConflicts reports the conflicted files outside the backends, each once. Where there is any
// conflict, it keeps only the findings that hold whichever side is taken, and none of their fixes.
func settleConflicts(ctx context.Context, view *source.FS, backends []*Checked) {
	conflicted := view.Conflicted()
	if len(conflicted) == 0 {
		return
	}
	isConflict := func(f diag.Finding) bool { return f.Rule == files.MergeConflict.ID }
	isShared := func(file *source.File) bool {
		return !slices.ContainsFunc(backends, func(c *Checked) bool { return c.Backend.Owns(file.Path) })
	}
	if i := slices.IndexFunc(backends, func(c *Checked) bool { return slices.Contains(c.Rules, files.MergeConflict) }); i >= 0 {
		pass := rules.Pass{Rule: files.MergeConflict, Backend: backends[i].Backend}
		for _, file := range conflicted {
			if isShared(file) {
				files.ReportConflicts(&pass, file)
			}
		}
		backends[i].Findings = append(backends[i].Findings, pass.Findings...)
	}
	affected := slices.DeleteFunc(slices.Clone(backends), func(c *Checked) bool {
		return !slices.ContainsFunc(conflicted, isShared) && !slices.ContainsFunc(c.Findings, isConflict)
	})
	for _, side := range []func(source.Conflict) source.Span{
		func(c source.Conflict) source.Span { return c.Ours },
		func(c source.Conflict) source.Span { return c.Theirs },
	} {
		overlay := source.Overlay{}
		for _, file := range conflicted {
			overlay[file.Path] = file.Resolved(side)
		}
		resolved := again(view.With(overlay), affected)
		runRules(ctx, resolved, nil)
		for i, c := range affected {
			stays := baseline.NewMatcher(baseline.EntriesOf(slices.Concat(resolved[i].Findings, resolved[i].Superseded)))
			c.drop(func(f diag.Finding) bool {
				holds, _ := stays.Take(f)
				if !holds && !isConflict(f) {
					c.Skips = append(c.Skips, diag.Skip{Rule: f.Rule, Backend: f.Backend, Why: "the answer depends on a merge conflict"})
					return true
				}
				return false
			})
		}
	}
	for _, c := range affected {
		for i := range c.Findings {
			c.Findings[i].Fix = nil
		}
	}
}
