package mutation

import (
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
)

// A mutant that equals the original would count as a miss of the rule.
func TestEveryMutantOfTheReferenceBackendDiffersFromIt(t *testing.T) {
	place := fixture.Mount(t)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	applied := 0
	for _, m := range All() {
		mutant := m.Make(backends[0])
		if mutant == nil {
			continue
		}
		applied++
		differs := false
		for path, file := range mutant.Overlay {
			before, _ := place.FS.Read(path)
			differs = differs || (before == nil) != (file == nil) || file != nil && file.Text != before.Text
		}
		if !differs {
			t.Errorf("%s: %s changes nothing", m.Rule, m.Name)
		}
	}
	if applied == 0 {
		t.Error("no mutation applies")
	}
}
