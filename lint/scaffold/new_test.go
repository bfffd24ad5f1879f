package scaffold_test

import (
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/lint/scaffold"
	"backendlint/rules"
	"backendlint/rules/all"
)

func TestPlanRenamesEverythingAndReportsWhatIsLeft(t *testing.T) {
	place := fixture.Mount(t)
	target, err := scaffold.NewTarget(place.FS, place.Path("../Z80x"))
	if err != nil {
		t.Fatal(err)
	}
	stubborn := &rules.Rule{ID: "stubborn", Level: diag.Warning, Run: func(p *rules.Pass) error {
		p.Report(diag.Finding{At: diag.Label{Span: p.Backend.Anchor()}})
		return nil
	}}
	plan, left, err := target.Plan(place.FS, slices.Concat(all.Rules(), []*rules.Rule{stubborn}))
	if err != nil || len(left) != 1 || left[0].Rule != "stubborn" {
		t.Fatalf("got %v, and left %+v", err, left)
	}
	for name := range fixture.New(t).Backend() {
		file := plan.Overlay[place.Path("../Z80x/"+strings.ReplaceAll(name, "MyISA", "Z80x"))]
		if file == nil || strings.Contains(strings.ToLower(file.Text), "myisa") {
			t.Errorf("%s is missing, or keeps the old name", name)
		}
	}
}

func TestANameThatTripleTakesForAnotherArchitectureIsRefused(t *testing.T) {
	place := fixture.Mount(t, fixture.Replace("../../TargetParser/Triple.cpp", `.Case("myisa", Triple::myisa)`, `.Cases("myisa", "alias", Triple::myisa)`))
	for name, want := range map[string]string{"Alias": "Triple takes alias to mean myisa", "MYISA": "MyISA registers"} {
		if _, err := scaffold.NewTarget(place.FS, place.Path("../"+name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
