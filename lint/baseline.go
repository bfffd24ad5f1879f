package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/baseline"
	"backendlint/rules"
)

func (r Request) baselineOf(c *Checked) string { return cmp.Or(r.Baseline, c.Config.Baseline) }

// readBaselines returns, by path, the baseline of each backend that has one.
func readBaselines(backends []*Checked, request Request) (map[string]*baseline.Matcher, error) {
	baselines := map[string]*baseline.Matcher{"": baseline.NewMatcher(nil)}
	for _, checked := range backends {
		path := request.baselineOf(checked)
		if baselines[path] != nil {
			continue
		}
		entries, err := baseline.Read(path)
		if err != nil {
			return nil, err
		}
		baselines[path] = baseline.NewMatcher(entries)
	}
	return baselines, nil
}

// dropKnown removes the findings that known accepts, and returns their number.
// Of a merged finding that has grown, it says what is new.
func (c *Checked) dropKnown(known *baseline.Matcher) int {
	var kept []diag.Finding
	for _, f := range c.Findings {
		accepted, added := known.Take(f)
		if len(added) > 0 {
			f.Consequence = strings.TrimSpace(f.Consequence + "\nnew here: " + rules.List(added))
		}
		if !accepted {
			kept = append(kept, f)
		}
	}
	dropped := len(c.Findings) - len(kept)
	c.Findings = kept
	return dropped
}

func (c *Checked) applyBaseline(accepted *baseline.Matcher) {
	c.Baselined = c.dropKnown(accepted)
	for _, f := range c.Superseded {
		accepted.Take(f) // its entry is not stale
	}
	c.StaleEntries = len(slices.DeleteFunc(accepted.Unmatched(), func(e baseline.Entry) bool { return !c.settles(e) }))
}

// settles reports whether the run checked an entry's rule on its backend in full.
func (c *Checked) settles(e baseline.Entry) bool {
	return e.Backend == c.Backend.Name && !slices.Contains(c.SkippedRules(), e.Rule) &&
		slices.ContainsFunc(c.Rules, func(rule *rules.Rule) bool { return rule.ID == e.Rule })
}

// WriteBaseline accepts today's findings, notes included, and returns the files that it wrote.
// It keeps the entries of backends and rules that this run did not check in full. When the
// outcome has failures, it writes nothing.
func WriteBaseline(files *source.FS, request Request) (*Outcome, []string, error) {
	backends, err := Find(files, request)
	if err != nil {
		return nil, nil, err
	}
	byPath := map[string][]*Checked{}
	for _, checked := range backends {
		path := request.baselineOf(checked)
		if path == "" {
			return nil, nil, errors.New("--write-baseline needs a file: pass --baseline FILE, or set baseline in .backendlint.yaml")
		}
		byPath[path] = append(byPath[path], checked)
	}
	paths := slices.Sorted(maps.Keys(byPath))
	for _, path := range paths {
		if _, err := baseline.Read(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	outcome := Check(files, backends, request.Progress)
	if len(outcome.Failures) > 0 {
		return outcome, nil, nil
	}
	for _, path := range paths {
		if err := baseline.Update(path, func(old []baseline.Entry) []baseline.Entry { return record(old, byPath[path]) }); err != nil {
			return nil, nil, err
		}
	}
	return outcome, paths, nil
}

func record(entries []baseline.Entry, backends []*Checked) []baseline.Entry {
	var found []baseline.Entry
	for _, checked := range backends {
		fresh := baseline.EntriesOf(checked.Findings)
		entries = slices.DeleteFunc(entries, func(old baseline.Entry) bool {
			return checked.settles(old) || slices.ContainsFunc(fresh, func(e baseline.Entry) bool {
				return e.Backend == old.Backend && e.Rule == old.Rule && e.Subject == old.Subject
			})
		})
		found = append(found, fresh...)
	}
	return append(entries, found...)
}
