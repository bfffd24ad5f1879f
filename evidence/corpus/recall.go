package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"backendlint/evidence/corpus/mutation"
	"backendlint/internal/diag"
	"backendlint/rules"
)

type mutationStep struct {
	*run
	trials []*trial
}

// trial is what became of one mutation in one backend.
type trial struct {
	mutation.Mutation
	backend, version string

	applies  bool
	miss     string // why it was not caught; empty when it was
	problems []string
}

func newMutationStep(r *run) *mutationStep { return &mutationStep{run: r} }

func (s *mutationStep) add(tree *openTree) {
	names := s.OnlyBackends
	if len(names) == 0 {
		names = mutationSample
	}
	sample := slices.DeleteFunc(tree.subjects(names), func(s subject) bool { return s.backend.LLVM == nil })
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, original := range s.lint(sample, s.rules) {
		original.backend = original.backend.Fresh() // what the mutations derive goes with this copy
		for _, m := range s.Mutations {
			if i := slices.IndexFunc(s.rules, func(rule *rules.Rule) bool { return rule.ID == m.Rule }); i >= 0 {
				t := &trial{Mutation: m, backend: original.String(), version: tree.Version}
				s.trials = append(s.trials, t)
				group.Go(func() error {
					if err := s.try(t, original, s.rules[i]); err != nil {
						t.problems = append(t.problems, err.Error())
					}
					return nil
				})
			}
		}
	}
	_ = group.Wait() // no task fails
}

func (s *mutationStep) try(t *trial, original linted, rule *rules.Rule) error {
	mutant := t.Make(original.backend)
	if mutant == nil {
		return nil
	}
	t.applies, t.miss = true, "no new finding"
	view := original.backend.FS.With(mutant.Overlay)
	result, err := original.lintView(view, []*rules.Rule{rule})
	if err != nil {
		return err
	}
	fresh := added(original.Findings, result.Findings)
	switch {
	case slices.ContainsFunc(fresh, func(f diag.Finding) bool { return mutant.File == "" || f.At.Span.File.Path == mutant.File }):
		t.miss = ""
	case len(fresh) > 0:
		t.miss = "expected in " + mutant.File + ", but got " + describe(fresh[0])
	case len(result.Skips) > 0:
		t.miss = "skipped: " + result.Skips[0].Why
	}
	if t.miss != "" || len(original.fixable(fresh)) == 0 {
		return nil
	}
	plan, after, err := original.settle(view, []*rules.Rule{rule})
	if err == nil && len(s.rules) > 1 {
		after, err = original.lintView(view.With(plan.Overlay), s.rules)
	}
	if err != nil {
		return err
	}
	leftBehind := func() []diag.Finding {
		return slices.DeleteFunc(added(original.Findings, after.Findings), func(f diag.Finding) bool {
			return isRestOf(slices.Concat(original.Findings, fresh), f)
		})
	}
	// One rule's fix may uncover a mistake that it hid. --fix goes on to that one with every rule.
	if len(leftBehind()) > 0 {
		if _, after, err = original.settle(view, s.rules); err != nil {
			return err
		}
	}
	for _, f := range leftBehind() {
		t.problems = append(t.problems, "after the fix: "+describe(f))
	}
	return nil
}

func (s *mutationStep) finish() {
	var overall share
	byRule, byVersion, applied := map[string]share{}, map[string]share{}, map[[2]string]bool{}
	missedIn := map[string][]string{}
	fmt.Fprintln(s.out, "\nMutation")
	for _, t := range s.trials {
		for _, problem := range t.problems {
			s.failf("mutant: %s: %s: %s: %s", t.backend, t.Rule, t.Name, problem)
		}
		if !t.applies {
			continue
		}
		caught := t.miss == ""
		overall, byRule[t.Rule], byVersion[t.version] = overall.plus(caught), byRule[t.Rule].plus(caught), byVersion[t.version].plus(caught)
		applied[[2]string{t.Rule, t.Name}] = true
		if !caught {
			fmt.Fprintf(s.out, "miss: %s: %s: %s: %s\n", t.backend, t.Rule, t.Name, t.miss)
			missedIn[t.Rule] = append(missedIn[t.Rule], t.version)
		}
	}
	for _, m := range s.Mutations {
		if hasRule(s.rules, m.Rule) && !applied[[2]string{m.Rule, m.Name}] {
			fmt.Fprintf(s.out, "applies nowhere: %s: %s\n", m.Rule, m.Name)
		}
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rule\tcaught\tmissed in LLVM")
	for _, rule := range s.rules {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, byRule[rule.ID], strings.Join(slices.Compact(missedIn[rule.ID]), ", "))
		if !slices.ContainsFunc(s.Mutations, func(m mutation.Mutation) bool { return m.Rule == rule.ID }) {
			s.failf("no mutation: %s", rule.ID)
		}
		if byRule[rule.ID].below(minRecall) {
			s.failf("recall: %s catches only %s", rule.ID, byRule[rule.ID])
		}
	}
	numerically := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, version := range slices.SortedFunc(maps.Keys(byVersion), numerically) {
		fmt.Fprintf(table, "LLVM %s\t%s\t\n", version, byVersion[version])
	}
	fmt.Fprintf(table, "all\t%s\t\n", overall)
	table.Flush()
}
