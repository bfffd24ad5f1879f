package lint

import (
	"os"
	"path/filepath"
	"testing"

	"backendlint/internal/fixture"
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
