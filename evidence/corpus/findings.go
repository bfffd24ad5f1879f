package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"backendlint/internal/diag"
	"backendlint/rules"
	"backendlint/rules/all"
)

// occurrence is a finding in one tree. It holds no span, so that the tree can be freed.
type occurrence struct {
	identity
	tree  string
	level diag.Level
	text  string
}

type treeBackend struct{ tree, backend string }

type findingsStep struct {
	*run
	found     []occurrence
	covered   map[treeBackend]bool
	unknown   map[string]share               // by rule, over in-tree backends
	reasons   map[string]map[string][]string // by rule and reason, the backends skipped
	precision map[diag.Level]share
	byRule    map[string]share
}

func newFindingsStep(r *run) *findingsStep {
	return &findingsStep{
		run: r, covered: map[treeBackend]bool{}, unknown: map[string]share{}, reasons: map[string]map[string][]string{},
		precision: map[diag.Level]share{}, byRule: map[string]share{},
	}
}

func (s *findingsStep) add(l linted) {
	s.covered[treeBackend{l.tree.Name, l.backend.Name}] = true
	for _, f := range l.Findings {
		id := identity{f.Rule, f.Backend, strings.Join(strings.Fields(f.Subject), " ")}
		s.found = append(s.found, occurrence{id, l.tree.Name, f.Level, describe(f)})
	}
	if !l.backend.InTree {
		return
	}
	for _, rule := range s.rules {
		i := slices.IndexFunc(l.Skips, func(skip diag.Skip) bool { return skip.Rule == rule.ID })
		s.unknown[rule.ID] = s.unknown[rule.ID].plus(i >= 0)
		if i < 0 {
			continue
		}
		if s.reasons[rule.ID] == nil {
			s.reasons[rule.ID] = map[string][]string{}
		}
		why := strings.ReplaceAll(l.Skips[i].Why, l.backend.Name, "<T>")
		s.reasons[rule.ID][why] = append(s.reasons[rule.ID][why], l.String())
	}
}

func (s *findingsStep) finish() error {
	for _, area := range s.Areas {
		if slices.ContainsFunc(area.Rules, func(rule *rules.Rule) bool { return slices.Contains(s.rules, rule) }) {
			if err := s.judge(area); err != nil {
				return err
			}
		}
	}
	s.report()
	return nil
}

func hasRule(list []*rules.Rule, id string) bool {
	return slices.ContainsFunc(list, func(rule *rules.Rule) bool { return rule.ID == id })
}

// judge compares the findings of one area with its verdict file.
func (s *findingsStep) judge(area all.Area) error {
	path := filepath.Join(s.VerdictDir, area.Name+".tsv")
	verdicts, err := readVerdicts(path, s.Trees)
	if err != nil {
		return err
	}
	lines := map[identity][]*verdict{}
	for _, v := range verdicts {
		lines[v.identity] = append(lines[v.identity], v)
	}
	seen := map[*verdict][]string{}
	for _, o := range s.found {
		if !hasRule(area.Rules, o.rule) {
			continue
		}
		if lines[o.identity] == nil {
			lines[o.identity] = []*verdict{{identity: o.identity, verdict: unjudged}}
			verdicts = append(verdicts, lines[o.identity]...)
		}
		i := slices.IndexFunc(lines[o.identity], func(v *verdict) bool { return slices.Contains(v.trees, o.tree) })
		v := lines[o.identity][max(i, 0)]
		if i < 0 {
			v.trees = append(v.trees, o.tree)
		}
		s.count(o, v, i < 0, len(seen[v]) == 0)
		seen[v] = append(seen[v], o.tree)
	}
	for _, v := range verdicts {
		v.trees = slices.DeleteFunc(v.trees, func(tree string) bool {
			looked := hasRule(s.rules, v.rule) || !hasRule(area.Rules, v.rule)
			gone := looked && s.lookedAt(tree, v.backend) && !slices.Contains(seen[v], tree)
			if gone && !s.Update {
				s.failf("gone: %s %s %s %s", tree, v.backend, v.rule, v.subject)
			}
			return gone
		})
	}
	if s.Update {
		return writeVerdicts(path, verdicts, s.Trees)
	}
	return nil
}

// lookedAt also holds for a backend that a whole tree no longer has, whose findings are gone too.
func (s *findingsStep) lookedAt(tree, backend string) bool {
	return s.covered[treeBackend{tree, backend}] || len(s.OnlyBackends) == 0 &&
		slices.ContainsFunc(slices.Collect(maps.Keys(s.covered)), func(c treeBackend) bool { return c.tree == tree })
}

func (s *findingsStep) count(o occurrence, v *verdict, isNew, isFirst bool) {
	switch {
	case v.verdict == unjudged && isFirst:
		s.failf("unjudged: %s", o.text)
	case v.verdict == isFalse && o.level == diag.Error && isFirst:
		s.failf("false error: %s", o.text)
	case v.verdict != unjudged && isNew && !s.Update:
		s.failf("new in %s: %s", o.tree, o.text)
	}
	s.precision[o.level] = s.precision[o.level].plus(v.verdict == isReal)
	s.byRule[o.rule] = s.byRule[o.rule].plus(v.verdict == isReal)
}

func (s *findingsStep) report() {
	fmt.Fprintf(s.out, "\nFindings on %d backends\n", len(s.covered))
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rule\treal\tunknown, in tree")
	for _, rule := range s.rules {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, s.byRule[rule.ID], s.unknown[rule.ID])
		if s.unknown[rule.ID].above(maxUnknown) {
			s.failf("unknown: %s has no whole answer for %s", rule.ID, s.unknown[rule.ID])
		}
	}
	for _, level := range []diag.Level{diag.Error, diag.Warning, diag.Note} {
		fmt.Fprintf(table, "every %s\t%s\t\n", level, s.precision[level])
	}
	table.Flush()
	if warnings := s.precision[diag.Warning]; warnings.below(minWarningPrecision) {
		s.failf("precision: only %s of warnings are real", warnings)
	}
	const reasonsShown = 5
	for _, rule := range s.rules {
		backends := s.reasons[rule.ID]
		reasons := slices.SortedFunc(maps.Keys(backends), func(a, b string) int {
			return cmp.Or(len(backends[b])-len(backends[a]), cmp.Compare(a, b))
		})
		for _, why := range reasons[:min(len(reasons), reasonsShown)] {
			fmt.Fprintf(s.out, "%s skipped %d, such as %s: %s\n", rule.ID, len(backends[why]), backends[why][0], why)
		}
	}
}
