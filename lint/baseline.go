package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"backendlint/internal/source"
	"backendlint/lint/baseline"
	"backendlint/rules"
)

func (r Request) baselineOf(c *Checked) string { return cmp.Or(r.Baseline, c.Config.Baseline) }

// readBaselines returns, by path, the baseline of each backend that has one.
func readBaselines(backends []*Checked, request Request, mayBeAbsent bool) (map[string]baseline.Baseline, error) {
	baselines := map[string]baseline.Baseline{}
	for _, checked := range backends {
		path := request.baselineOf(checked)
		if path == "" || baselines[path] != nil {
			continue
		}
		read, err := baseline.Read(path)
		if mayBeAbsent && errors.Is(err, fs.ErrNotExist) {
			read = baseline.Baseline{}
		} else if err != nil {
			return nil, err
		}
		baselines[path] = read
	}
	return baselines, nil
}

// WriteBaseline accepts today's findings, notes included, and returns the files that it wrote.
// It keeps the entries of backends and rules that this run did not check in full. When the
// outcome has failures, it writes nothing.
func WriteBaseline(files *source.FS, request Request) (*Outcome, []string, error) {
	backends, err := Find(files, request)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(backends, func(c *Checked) bool { return request.baselineOf(c) == "" }) {
		return nil, nil, errors.New("--write-baseline needs a file: pass --baseline FILE, or set baseline in .backendlint.yaml")
	}
	baselines, err := readBaselines(backends, request, true)
	if err != nil {
		return nil, nil, err
	}
	outcome := Check(files, backends, request.Progress)
	if len(outcome.Failures) > 0 {
		return outcome, nil, nil
	}
	counts := map[string]baseline.Baseline{}
	for _, checked := range backends {
		path := request.baselineOf(checked)
		maps.DeleteFunc(baselines[path], func(key baseline.Key, _ int) bool {
			return key.Backend == checked.Backend.Name && !slices.Contains(checked.SkippedRules(), key.Rule) &&
				slices.ContainsFunc(checked.Rules, func(rule *rules.Rule) bool { return rule.ID == key.Rule })
		})
		if counts[path] == nil {
			counts[path] = baseline.Baseline{}
		}
		for _, finding := range checked.Findings {
			counts[path][baseline.KeyOf(finding)]++
		}
	}
	paths := slices.Sorted(maps.Keys(baselines))
	for _, path := range paths {
		maps.Copy(baselines[path], counts[path])
		if err := baselines[path].Write(path); err != nil {
			return nil, nil, err
		}
	}
	return outcome, paths, nil
}
