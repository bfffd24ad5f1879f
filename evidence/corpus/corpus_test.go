package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/corpus/mutation"
	"backendlint/internal/diag"
	"backendlint/lint/fix"
	"backendlint/model"
	"backendlint/rules"
	"backendlint/rules/all"
)

// wordRule reports a word in Toy.td, with a fix that puts another in its place.
func wordRule(id, word, cure string) *rules.Rule {
	return &rules.Rule{ID: id, Level: diag.Error, Run: func(p *rules.Pass) error {
		file, err := p.Backend.FS.Read(p.Backend.Path("Toy.td"))
		if err != nil || strings.Contains(file.Text, "opaque") {
			return model.Unknownf("cannot tell")
		}
		if i := strings.Index(file.Text, word); i >= 0 {
			span := file.Span(i, i+len(word))
			p.Report(diag.Finding{Subject: word, Message: word, At: diag.Label{Span: span}, Fix: []diag.Edit{{Span: span, Text: cure}}})
		}
		return nil
	}}
}

// toyCorpus has one tree for each text, named t0, t1 and so on.
func toyCorpus(t *testing.T, verdicts string, texts ...string) Options {
	t.Helper()
	dir := t.TempDir()
	options := Options{Dir: dir, VerdictDir: dir, Areas: []all.Area{{Name: "toy", Rules: []*rules.Rule{wordRule("bad-word", "bad", "good")}}}}
	files := map[string]string{"toy.tsv": verdictHeading + verdicts}
	for i, text := range texts {
		name := "t" + string(rune('0'+i))
		options.Trees = append(options.Trees, Tree{Name: name, Folder: name, Version: name, Own: "Toy"})
		files[name+"/lib/Target/Toy/Toy.td"] = text
		files[name+"/include/llvm/Target/TargetMachine.h"] = ""
		files[name+"/cmake/modules/AddLLVM.cmake"] = ""
	}
	for name, text := range files {
		if err := fix.Create(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
	return options
}

func expectProblems(t *testing.T, options Options, step string, kinds ...string) string {
	t.Helper()
	options.OnlySteps = []string{step}
	var out strings.Builder
	problems, err := Run(options, &out)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(problems, kinds, strings.HasPrefix) {
		t.Errorf("got problems %q, want %q", problems, kinds)
	}
	return out.String()
}

func TestFindingsAreHeldToVerdicts(t *testing.T) {
	for name, test := range map[string]struct {
		verdict string
		texts   []string
		want    []string
	}{
		"recurring":   {"t0..t1\treal", []string{"bad", "bad", "good"}, nil},
		"new version": {"t0\treal", []string{"bad", "bad"}, []string{"new in t1"}},
		"vanished":    {"t0..t1\treal", []string{"bad", "good"}, []string{"gone: t1"}},
		"unjudged":    {"t0\t?", []string{"bad"}, []string{"unjudged"}},
		"false":       {"t0\tfalse", []string{"bad"}, []string{"false error"}},
		"silence":     {"t0\treal", []string{"bad", "opaque"}, []string{"unknown: bad-word"}},
	} {
		t.Run(name, func(t *testing.T) {
			expectProblems(t, toyCorpus(t, "bad-word\tToy\tbad\t"+test.verdict+"\twhy\n", test.texts...), "findings", test.want...)
		})
	}
}

func TestUpdateTouchesOnlyTheTreesThatRan(t *testing.T) {
	options := toyCorpus(t, "bad-word\tToy\told\tt0..t2\treal\twhy\n", "bad", "bad", "bad")
	options.Update, options.OnlyTrees = true, []string{"t0..t1"}
	expectProblems(t, options, "findings", "unjudged")
	got, _ := os.ReadFile(filepath.Join(options.Dir, "toy.tsv"))
	if want := verdictHeading + "bad-word\tToy\tbad\tt0..t1\t?\t\nbad-word\tToy\told\tt2\treal\twhy\n"; string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRecallCountsOnlyNewFindingsWhereTheMutationApplies(t *testing.T) {
	options := toyCorpus(t, "", "good", "bad good", "neither")
	expectProblems(t, options, "mutation", "no mutation: bad-word")
	options.Mutations = []mutation.Mutation{{Rule: "bad-word", Name: "spoil", Make: func(b *model.Backend) *mutation.Mutant {
		return mutation.ReplaceIn(b, "*.td", "good", "bad")
	}}}
	out := expectProblems(t, options, "mutation", "recall: bad-word catches only 1/2")
	if !strings.Contains(out, "miss: t1 Toy: bad-word: spoil: no new finding") {
		t.Errorf("the miss is not listed:\n%s", out)
	}
}

func TestAFixMayNotAddAFinding(t *testing.T) {
	options := toyCorpus(t, "", "bad")
	expectProblems(t, options, "fixes")
	strict := wordRule("good-word", "good", "good")
	options.Areas[0].Rules = append(options.Areas[0].Rules, strict)
	expectProblems(t, options, "fixes", "fix does not cure", "fix adds")
}
