package lint

import (
	"os"
	"path/filepath"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/lint/suppress"
)

func TestABackendAndItsSymlinkAreOneAndKnowTheTree(t *testing.T) {
	place := fixture.Write(t)
	elsewhere := filepath.Join(t.TempDir(), "repository")
	if err := os.Rename(place.Backend, elsewhere); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(elsewhere, place.Backend); err != nil {
		t.Skip(err)
	}
	for _, paths := range [][]string{{elsewhere, place.Backend}, {place.Root, elsewhere}} {
		found, err := Find(place.FS, Request{Paths: paths})
		if err != nil || len(found) != 1 || !found[0].Backend.InTree {
			t.Errorf("%v: got %+v, %v", paths, found, err)
		}
	}
}

func TestTheExamplesOfTheSuppressionRules(t *testing.T) {
	for _, rule := range suppress.Rules {
		example := rule.Doc.Example
		place := fixture.Mount(t, fixture.Replace(example.File, example.Good, example.Bad))
		outcome, err := Run(place.FS, Request{Paths: []string{place.Backend}})
		if err != nil {
			t.Fatal(err)
		}
		if found := outcome.Findings(); len(found) != 1 || found[0].Rule != rule.ID {
			t.Errorf("%s: got %+v", rule.ID, found)
		}
	}
}
