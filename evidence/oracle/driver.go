package oracle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"backendlint/evidence/fixture"
)

// Driver builds a working backend, and returns the path of a program that takes llc's flags and
// needs -mtriple=arc. It is for a test that has too many inputs to make a Variant of each.
func (tc *Toolchain) Driver(backend fixture.Tree) (string, error) {
	dir, err := tc.once(filepath.Join("drivers", digest(tc.version+digest(backend))), func(dir string) error {
		scratch, err := os.MkdirTemp(dir, "build")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		b := build{Toolchain: tc, Variant: Variant{IR: "; nothing"}, dir: scratch}
		if err := b.run(backend); errors.Is(err, errStepFailed) {
			return fmt.Errorf("the backend fails at %s:\n%s", b.Failed[0], b.Log)
		} else if err != nil {
			return err
		}
		return os.Rename(filepath.Join(scratch, "build/driver"), filepath.Join(dir, "driver"))
	})
	return filepath.Join(dir, "driver"), err
}
