package corpus

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/evidence/corpus/mutation"
	"backendlint/rules/all"
)

var (
	onlyRules    = flag.String("rules", "", "rule ids or areas")
	onlyTrees    = flag.String("trees", "", "rows of trees.tsv, or ranges of them")
	onlyBackends = flag.String("backends", "", "target names, or own")
	onlySteps    = flag.String("steps", "", "findings, mutation, fixes")
	update       = flag.Bool("update", false, "make the verdict files match the findings")
)

// TestCorpus is the corpus run. scripts/corpus starts it.
func TestCorpus(t *testing.T) {
	dir := os.Getenv("BACKENDLINT_CORPUS")
	if dir == "" {
		t.Skip("BACKENDLINT_CORPUS is not set; see scripts/corpus")
	}
	list := func(value *string) []string { return strings.FieldsFunc(*value, func(r rune) bool { return r == ',' }) }
	problems, err := Run(Options{
		Dir: dir, VerdictDir: "verdicts", Trees: Trees(), Areas: all.Areas, Mutations: mutation.All(),
		OnlyRules: list(onlyRules), OnlyTrees: list(onlyTrees), OnlyBackends: list(onlyBackends), OnlySteps: list(onlySteps),
		Update: *update,
	}, os.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	if len(problems) > 0 {
		fmt.Printf("\n%s\n\n", strings.Join(problems, "\n"))
		t.Errorf("%d problems", len(problems))
	}
}

func TestVerdictsAndMutationsNameRulesOfTheirArea(t *testing.T) {
	for _, area := range all.Areas {
		verdicts, err := readVerdicts(filepath.Join("verdicts", area.Name+".tsv"), Trees())
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range verdicts {
			if !hasRule(area.Rules, v.rule) {
				t.Errorf("verdicts/%s.tsv names %s, which is no rule of that area", area.Name, v.rule)
			}
		}
	}
	for _, m := range mutation.All() {
		if !hasRule(all.Rules(), m.Rule) {
			t.Errorf("the mutation %q is for %s, which is no rule", m.Name, m.Rule)
		}
	}
}
